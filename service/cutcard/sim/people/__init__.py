"""Simulated dealers, players and supervisors. They know a table only through `cutcard.client` and a reader,
so they work as well from another process, against a service that restarts or fails over."""

from cutcard.sim.people.crew import Crew
from cutcard.sim.people.dealer import Dealer
from cutcard.sim.people.players import Players
from cutcard.sim.people.shoe import DealingShoe
from cutcard.sim.people.slips import Slips
from cutcard.sim.people.supervisor import Supervisor
from cutcard.sim.people.view import TableView, keep_current

__all__ = ["Crew", "Dealer", "DealingShoe", "Players", "Slips", "Supervisor", "TableView", "keep_current"]
