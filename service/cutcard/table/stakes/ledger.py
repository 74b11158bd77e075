"""One round's wagers. Each is pending, and then confirmed, failed or refunded."""

from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.blackjack.round.box import Box
from cutcard.phrases import Phrase, phrase
from cutcard.table.output import Output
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
    # Pending and confirmed.
    wagers: list[Wager] = field(default_factory=list)
    pending: dict[str, Wager] = field(default_factory=dict)
    # Those that counted until a ruling took their seat out.
    voided: list[Wager] = field(default_factory=list)
    # By supervisors' rulings.
    moved: list[pb.Moved] = field(default_factory=list)

    @property
    def seats(self) -> set[int]:
        return {wager.seat for wager in self.wagers}

    def of_seat(self, seat: int) -> list[Wager]:
        return [wager for wager in self.wagers if wager.seat == seat]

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
        seat: int,
        kind: pb.WagerKind.ValueType,
        amount: int,
        *,
        by_dealer: bool,
        hand: int = 1,
        birth: int = 0,
    ) -> Wager:
        """A further wager, with the player and the currency of the seat's bet."""
        bet = next(wager for wager in self.wagers if wager.seat == seat and wager.kind == pb.WAGER_KIND_BET)
        wager = Wager(self.new_id(), seat, bet.player, kind, bet.currency, amount, by_dealer, hand, birth)
        wager.bettor, wager.decimal_places = bet.bettor, bet.decimal_places
        return wager

    def place(self, wager: Wager, *, wallet: bool) -> bool:
        """True if it counts at once: there is no wallet to ask."""
        self.wagers.append(wager)
        self.pending[wager.id] = wager
        wager.by_wallet = wallet and bool(wager.player)
        if not wager.by_wallet:
            self.confirm(wager)
            return True
        wager.fill(self.out.emit().wager)
        self.transfers.debit(self.round_id, wager)
        return False

    def confirm(self, wager: Wager) -> None:
        del self.pending[wager.id]
        self.refund_replaced(wager)
        wager.state = pb.WAGER_STATE_CONFIRMED
        wager.fill(self.out.emit().wager)

    def fail(self, wager: Wager, reason: Phrase, *, nothing_taken: bool = False) -> None:
        """The rollback goes at once, so a debit that lands later is undone whatever becomes of the table."""
        self._drop(wager, pb.WAGER_STATE_FAILED, reason)
        if not nothing_taken:
            self.transfers.return_stake(self.round_id, wager)

    def refund_seat(self, seat: int, reason: Phrase) -> None:
        for wager in self.of_seat(seat):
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

    def void_seat(self, seat: int, reason: Phrase) -> None:
        """A refund that the round's result will list."""
        self.voided += [wager for wager in self.of_seat(seat) if wager.id not in self.pending]
        self.refund_seat(seat, reason)

    def follow_split(self, box: Box) -> None:
        """A new hand moves the later ones along."""
        places = {hand.birth: place for place, hand in enumerate(box.hands, 1)}
        for wager in self.of_seat(box.seat):
            wager.hand = places[wager.birth]

    def _drop(self, wager: Wager, ending: pb.WagerState.ValueType, reason: Phrase) -> None:
        self.wagers.remove(wager)
        self.pending.pop(wager.id, None)
        wager.state, wager.reason = ending, reason
        wager.fill(self.out.emit().wager)
