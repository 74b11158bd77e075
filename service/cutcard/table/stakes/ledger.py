"""One round's wagers. Each is pending, and then confirmed, failed or refunded."""

from collections import Counter
from dataclasses import dataclass, field, replace

from cutcard import v1 as pb
from cutcard.blackjack.round.box import Box
from cutcard.blackjack.round.position import Place
from cutcard.phrases import Phrase, phrase
from cutcard.table.bounds import SEATS
from cutcard.table.output import Output
from cutcard.table.stakes.caps import Total, totals_of
from cutcard.table.stakes.transfers import Transfers, debit_of
from cutcard.table.stakes.wager import Wager

_STANDING = (pb.WAGER_STATE_PENDING, pb.WAGER_STATE_CONFIRMED)


@dataclass(slots=True)
class Ledger:
    out: Output
    transfers: Transfers
    round_id: str
    id_prefix: str
    ids_used: int = 0
    # Pending and confirmed, oldest first: by id, by position and by player. No list is empty.
    wagers: dict[str, Wager] = field(default_factory=dict)
    places: dict[Place, list[Wager]] = field(default_factory=dict)
    players: dict[str, list[Wager]] = field(default_factory=dict)
    pending: dict[str, Wager] = field(default_factory=dict)
    # The sums that a table may cap, and the positions of the crowd on each seat.
    totals: Counter[Total] = field(default_factory=Counter)
    crowd: Counter[int] = field(default_factory=Counter)
    # Those that counted until a ruling took their position out.
    voided: dict[Place, list[Wager]] = field(default_factory=dict)
    # By supervisors' rulings.
    moved: list[pb.Moved] = field(default_factory=list)

    @property
    def seats(self) -> set[int]:
        """Those whose own player has a stake."""
        return {seat for seat in SEATS if (seat, "") in self.places}

    @property
    def crowd_is_pending(self) -> bool:
        return any(wager.in_crowd for wager in self.pending.values())

    def at(self, place: Place) -> list[Wager]:
        return list(self.places.get(place, ()))

    def of_seat(self, seat: int) -> list[Wager]:
        return self.at(Place(seat))

    def places_of(self, player: str) -> list[Place]:
        return sorted({wager.place for wager in self.players.get(player, ())})

    def is_pending(self, place: Place) -> bool:
        return bool(self.pending) and any(wager.id in self.pending for wager in self.places.get(place, ()))

    def bet_at(self, place: Place) -> Wager:
        return next(wager for wager in self.places[place] if wager.kind == pb.WAGER_KIND_BET)

    def pending_debits(self) -> list[pb.Transfer]:
        return [debit_of(self.round_id, wager) for wager in self.pending.values()]

    def new_id(self) -> str:
        self.ids_used += 1
        return f"{self.id_prefix}-w{self.ids_used}"

    def avoid_spent_ids(self, fresh: str) -> None:
        """Records that are lost may have taken the ids that would come next."""
        self.id_prefix = f"{self.round_id}-{fresh}"

    def note_moved(self, moved: list[pb.Moved]) -> None:
        self.moved = moved

    def beside_bet(
        self,
        place: Place,
        kind: pb.WagerKind.ValueType,
        amount: int,
        *,
        by_dealer: bool = False,
        hand: int = 1,
        birth: int = 0,
    ) -> Wager:
        """A further wager, with the player and the currency of the position's bet."""
        return replace(
            self.bet_at(place),
            id=self.new_id(),
            kind=kind,
            amount=amount,
            by_dealer=by_dealer,
            hand=hand,
            birth=birth,
            state=pb.WAGER_STATE_PENDING,
            replaces=None,
        )

    def place(self, wager: Wager, *, wallet: bool) -> bool:
        """True if it counts at once: there is no wallet to ask."""
        self._add(wager)
        self.pending[wager.id] = wager
        wager.by_wallet = wallet and bool(wager.player)
        if not wager.by_wallet:
            self.confirm(wager)
            return True
        self._announce(wager)
        self.transfers.debit(self.round_id, wager)
        return False

    def confirm(self, wager: Wager) -> None:
        del self.pending[wager.id]
        self.refund_replaced(wager)
        wager.state = pb.WAGER_STATE_CONFIRMED
        self._announce(wager)

    def fail(self, wager: Wager, reason: Phrase, *, nothing_taken: bool = False) -> None:
        """The rollback goes at once, so a debit that lands later is undone whatever becomes of the table."""
        self._drop(wager, pb.WAGER_STATE_FAILED, reason)
        if not nothing_taken:
            self.transfers.return_stake(self.round_id, wager)

    def refund_place(self, place: Place, reason: Phrase) -> None:
        for wager in self.at(place):
            self.refund(wager, reason)

    def refund_replaced(self, wager: Wager) -> bool:
        """False if it replaces no stake that still stands."""
        if wager.replaces is None or wager.replaces.state not in _STANDING:
            return False
        self.refund(wager.replaces, phrase("refund-bet-changed"))
        return True

    def refund(self, wager: Wager, reason: Phrase) -> None:
        self._drop(wager, pb.WAGER_STATE_REFUNDED, reason)
        self.transfers.return_stake(self.round_id, wager)

    def void(self, place: Place, reason: Phrase) -> None:
        """A refund that the round's result will list."""
        if counted := [wager for wager in self.at(place) if wager.id not in self.pending]:
            self.voided[place] = counted
        self.refund_place(place, reason)

    def pay(self, wager: Wager, amount: int) -> None:
        self._remove(wager)
        self.transfers.pay(self.round_id, wager, amount)

    def renumber(self, place: Place, box: Box) -> None:
        """A split moves the later hands along."""
        if len(box.hands) > 1:
            for wager in self.places.get(place, ()):
                wager.hand = box.number_of(wager.birth)

    def _announce(self, wager: Wager) -> None:
        out = self.out
        event = out.tell(wager.player, wager.operator, self.round_id) if wager.in_crowd else out.emit()
        wager.fill(event.wager)

    def _add(self, wager: Wager) -> None:
        place = wager.place
        self.wagers[wager.id] = wager
        if wager.in_crowd and place not in self.places:
            self.crowd[wager.seat] += 1
        self.places.setdefault(place, []).append(wager)
        self.players.setdefault(wager.player, []).append(wager)
        for total in totals_of(wager):
            self.totals[total] += wager.amount

    def _remove(self, wager: Wager) -> None:
        place = wager.place
        del self.wagers[wager.id]
        self.places[place].remove(wager)
        if not self.places[place]:
            del self.places[place]
            self.crowd[wager.seat] -= wager.in_crowd
        self.players[wager.player].remove(wager)
        if not self.players[wager.player]:
            del self.players[wager.player]
        for total in totals_of(wager):
            self.totals[total] -= wager.amount

    def _drop(self, wager: Wager, ending: pb.WagerState.ValueType, reason: Phrase) -> None:
        self._remove(wager)
        self.pending.pop(wager.id, None)
        wager.state, wager.reason = ending, reason
        self._announce(wager)
