"""The simulated players, dealer and supervisor.

They do no I/O. They look at a `TableView` and give their next moves, which a driver carries to the table.
How well they behave is data: a `Temperament`.
"""

from cutcard.sim.people.chance import Chance
from cutcard.sim.people.crew import Crew
from cutcard.sim.people.moves import Gesture, Move, act, command, request_of
from cutcard.sim.people.temperament import CARELESS, FAULTLESS, MECHANICAL, SOCIABLE, WILD, Temperament
from cutcard.sim.people.view import TableView

__all__ = [
    "CARELESS",
    "FAULTLESS",
    "MECHANICAL",
    "SOCIABLE",
    "WILD",
    "Chance",
    "Crew",
    "Gesture",
    "Move",
    "TableView",
    "Temperament",
    "act",
    "command",
    "request_of",
]
