"""One stake."""

from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.phrases import Phrase
from cutcard.phrases.encoding import encode


@dataclass(slots=True)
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

    def fill(self, into: pb.Wager) -> None:
        into.id = self.id
        into.seat = self.seat
        into.hand = self.hand
        into.player = self.player
        into.kind = self.kind
        into.currency = self.currency
        into.amount = self.amount
        into.state = self.state
        if self.reason:
            into.reason_phrase.CopyFrom(encode(self.reason))
        if self.side_bet:
            into.side_bet = self.side_bet.name
        if self.by_dealer:
            into.by_dealer = True
        if self.by_wallet:
            into.by_wallet = True
