"""The people of one table, taking turns. One turn at a time is what makes a seeded run repeat."""

from collections.abc import Mapping, Sequence

from cutcard.blackjack.maths import Strategy
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.crowd import Crowd
from cutcard.sim.people.dealer import Dealer
from cutcard.sim.people.moves import Move
from cutcard.sim.people.players import Players
from cutcard.sim.people.shoe import Shoe
from cutcard.sim.people.supervisor import Supervisor
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView

SUPERVISOR = "simulated-supervisor"


class Crew:
    def __init__(
        self,
        view: TableView,
        temperament: Temperament,
        chance: Chance,
        seats: Mapping[int, tuple[str, ...]],
        strategy: Strategy | None = None,
        dealers: Sequence[str] = (),
        supervisor: str = SUPERVISOR,
        crowd: Sequence[str] = (),
    ) -> None:
        self.shoe = Shoe(view, temperament, chance)
        self.dealer = Dealer(view, temperament, chance, self.shoe, dealers or [f"{view.table}-dealer"])
        self.players = Players(view, temperament, chance, seats, strategy)
        seated = {seat: names[0] for seat, names in seats.items()}
        self.crowd = Crowd(view, temperament, chance, crowd, seated, strategy)
        self.supervisor = Supervisor(view, temperament, chance, self.shoe, supervisor)

    def moves(self, *, may_slip: bool = True) -> list[Move]:
        """The next turn, to be made in order. With none, wait for news; on a halt, ask the supervisor."""
        self.shoe.follow()
        dealer = self.dealer
        moves = (may_slip and dealer.stray()) or dealer.moves() or self.crowd.moves() or self.players.moves()
        return (moves and may_slip and dealer.slip()) or moves
