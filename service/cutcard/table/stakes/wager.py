"""One stake."""

from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.blackjack.round.position import Place, own
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.phrases import Phrase
from cutcard.phrases.encoding import encode


@dataclass(slots=True, eq=False)
class Wager:
    id: str
    seat: int
    player: str
    kind: pb.WagerKind.ValueType
    currency: str
    amount: int
    by_dealer: bool
    # The hand that it rides on: its place in the order of play, and its `Hand.birth`.
    hand: int = 1
    birth: int = 0
    state: pb.WagerState.ValueType = pb.WAGER_STATE_PENDING
    reason: Phrase | None = None
    by_wallet: bool = False
    side_bet: SideBet | None = None
    # Whose money it is: the operator, and the session that staked it.
    operator: str = ""
    session: str = ""
    # The operator's wallet has a call that closes a round.
    close_rounds: bool = False
    decimal_places: int | None = None
    # The smaller stake that stands until this one is confirmed.
    replaces: "Wager | None" = None
    # It is not the seat's own player's: it is behind the seat, or on a common hand.
    in_crowd: bool = False
    behind: bool = False

    @property
    def place(self) -> Place:
        return Place(self.seat, self.player) if self.in_crowd else own(self.seat)

    @property
    def spot(self) -> tuple[pb.WagerKind.ValueType, str]:
        """Which of a position's bets it is."""
        return self.kind, self.side_bet.name if self.side_bet else ""

    def fill(self, into: pb.Wager) -> None:
        into.id = self.id
        into.seat = self.seat
        into.hand = self.hand
        into.player = self.player
        into.kind = self.kind
        into.currency = self.currency
        if self.decimal_places is not None:
            into.decimal_places = self.decimal_places
        into.amount = self.amount
        into.state = self.state
        if self.reason:
            into.reason_phrase.CopyFrom(encode(self.reason))
        if self.side_bet:
            into.side_bet, into.side_bet_title = self.side_bet.name, self.side_bet.title
        if self.behind:
            into.behind = True
        if self.by_dealer:
            into.by_dealer = True
        if self.by_wallet:
            into.by_wallet = True
        if self.operator or self.session:
            into.operator, into.session = self.operator, self.session
        if self.replaces:
            into.replaces = self.replaces.id
