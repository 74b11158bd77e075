"""One open round: its wagers, its felt once the deal has begun, and which of its windows have closed."""

from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import BETS, OFFERS, WALLET, Due
from cutcard.blackjack.rules.choices import OBJECTION, Choice, Offer
from cutcard.blackjack.rules.options import Rules
from cutcard.phrases import Phrase, phrase
from cutcard.table.stakes.ledger import Ledger


@dataclass(slots=True)
class Round:
    id: str
    ledger: Ledger
    started_ms: int = 0
    # These two hold while the wallet's last answers are awaited.
    betting_closed: bool = False
    offers_closed: bool = False
    felt: Felt | None = None
    # What the wallet would not pay for at this decision.
    unpaid: set[Choice] = field(default_factory=set)
    # The dealer's acts that the table took as done.
    assumed: list[str] = field(default_factory=list)

    @property
    def due(self) -> Due:
        felt = self.felt
        if felt is None:
            return WALLET if self.betting_closed else BETS
        if self.ledger.pending and not (felt.due is OFFERS and self.open_offers()):
            return WALLET
        return felt.due

    def open_offers(self) -> dict[int, tuple[Offer, ...]]:
        """The seats that can still answer, with what each is offered."""
        if self.felt is None or self.offers_closed:
            return {}
        insuring = {wager.seat for wager in self.ledger.pending.values()}
        return {seat: offers for seat, offers in self.felt.offers.items() if seat not in insuring}

    def objection(self, choice: Choice) -> Phrase | None:
        """Why the hand in turn may not make this choice. The prompt and the check both ask here."""
        assert self.felt
        if choice in self.unpaid:
            return phrase("stake-not-confirmed")
        _, seat, number = self.felt.due
        hands = self.felt.boxes[seat].hands
        return OBJECTION[choice](self.felt.rules, hands[number - 1], len(hands))

    def note_bet(self, now_ms: int) -> None:
        if not self.ledger.wagers:
            self.started_ms = now_ms

    def move_start(self, by_ms: int) -> None:
        self.started_ms += by_ms

    def close_betting(self) -> None:
        self.betting_closed = True

    def reopen_betting(self) -> None:
        self.betting_closed = False

    def close_offers(self) -> None:
        self.offers_closed = True

    def begin_deal(self, rules: Rules) -> Felt:
        bets = {wager.seat: wager.amount for wager in self.ledger.wagers if wager.kind == pb.WAGER_KIND_BET}
        side_bets = {
            seat: tuple(wager.side_bet for wager in self.ledger.of_seat(seat) if wager.side_bet)
            for seat in bets
        }
        self.felt = Felt(rules, bets, side_bets)
        return self.felt

    def assume(self, act: str) -> None:
        self.assumed.append(act)

    def mark_unpaid(self, choice: Choice) -> None:
        self.unpaid.add(choice)

    def decide(self, choice: Choice) -> None:
        assert self.felt
        box = self.felt.boxes[self.felt.due.seat]
        self.felt.decide(choice)
        self.unpaid.clear()
        if choice is Choice.SPLIT:
            self.ledger.follow_split(box)

    def void_seat(self, seat: int) -> None:
        """Before the deal, the seat is left out of the round altogether."""
        reason = phrase("refund-seat-voided")
        if self.felt is None:
            self.ledger.refund_seat(seat, reason)
            return
        self.ledger.void_seat(seat, reason)
        if self.felt.due.seat == seat:
            self.unpaid.clear()
        self.felt.void(seat)

    def replace_felt(self, felt: Felt) -> None:
        self.felt, self.offers_closed = felt, False
        self.unpaid.clear()
