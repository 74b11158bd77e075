"""One open round: its wagers, its felt once the deal has begun, and which of its windows have closed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import BETS, COMMON_DECISION, OFFERS, PAYOUTS, WALLET, Due
from cutcard.blackjack.round.position import Bet, Place, own
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.choices import OBJECTION, Choice, Offer, legal
from cutcard.blackjack.rules.options import Rules
from cutcard.phrases import Phrase, phrase
from cutcard.table.stakes.ledger import Ledger


class Ahead(NamedTuple):
    """A seat's first decision, given before its turn, and its cards and the up card as they were then."""

    choice: Choice
    cards: list[Card]


@dataclass(slots=True)
class Round:
    id: str
    ledger: Ledger
    started_ms: int = 0
    # These three hold while the wallet's last answers are awaited.
    betting_closed: bool = False
    offers_closed: bool = False
    step_closed: bool = False
    # It has been decided or called off, and only its payouts are left.
    over: bool = False
    felt: Felt | None = None
    # What the wallet would not pay for at this decision.
    unpaid: set[tuple[Place, Choice]] = field(default_factory=set)
    # What bets behind do not follow.
    skipped: set[tuple[Place, Choice]] = field(default_factory=set)
    ahead: dict[int, Ahead] = field(default_factory=dict)
    # The last of `CommonFelt.forks` that has been made known.
    forks_shown: int = 0
    # The dealer's acts that the table took as done.
    assumed: list[str] = field(default_factory=list)

    @property
    def due(self) -> Due:
        felt = self.felt
        if self.over:
            return PAYOUTS
        if felt is None:
            return WALLET if self.betting_closed else BETS
        # A step stays open while the wallet is asked, since a player whom it refuses may choose again.
        if not self.ledger.pending or (felt.due is COMMON_DECISION and not self.step_closed):
            return felt.due
        return felt.due if self.deciding else WALLET

    @property
    def deciding(self) -> int:
        """How many positions can still answer the offers, or decide in a common step."""
        felt = self.felt
        if felt and felt.due is OFFERS and not self.offers_closed:
            return len(felt.offers) - len(self.ledger.pending)
        if isinstance(felt, CommonFelt) and felt.undecided and not self.step_closed:
            return len(felt.undecided) - len(self.ledger.pending)
        return 0

    @property
    def waits_for_crowds_wallets(self) -> bool:
        """Once the cards are out, and nothing else is awaited."""
        return bool(self.felt and self.ledger.pending) and self.ledger.crowd_is_pending and not self.deciding

    def offers_to(self, place: Place) -> tuple[Offer, ...]:
        """What the position can still take."""
        if self.felt is None or self.offers_closed or self.ledger.is_pending(place):
            return ()
        return self.felt.offers.get(place, ())

    def open_offers(self) -> dict[int, tuple[Offer, ...]]:
        """The seats whose own players can still answer, with what each is offered."""
        seats = self.felt.boxes if self.felt else ()
        return {seat: offers for seat in seats if (offers := self.offers_to(own(seat)))}

    def hand_asked(self, place: Place) -> int:
        """The hand on which the position can decide now, or 0."""
        if self.felt is None or self.step_closed or self.ledger.is_pending(place):
            return 0
        return self.felt.hand_asked(place)

    def choices(self, place: Place, hand: int) -> tuple[Choice, ...]:
        """Those to which there is no objection."""
        assert self.felt
        hands = self.felt.positions[place].box.hands
        allowed = legal(self.felt.rules, hands[hand - 1], len(hands))
        return tuple(each for each in allowed if (place, each) not in self.unpaid) if self.unpaid else allowed

    def objection(self, place: Place, hand: int, choice: Choice) -> Phrase | None:
        """Why the hand may not make this choice."""
        assert self.felt
        if (place, choice) in self.unpaid:
            return phrase("stake-not-confirmed")
        hands = self.felt.positions[place].box.hands
        return OBJECTION[choice](self.felt.rules, hands[hand - 1], len(hands))

    def first_cards(self, seat: int) -> list[Card]:
        """What a decision ahead rests on."""
        assert self.felt
        return [*self.felt.boxes[seat].first_two, *self.felt.dealer[:1]]

    def note_bet(self, now_ms: int) -> None:
        if not self.ledger.wagers:
            self.started_ms = now_ms

    def note_skips(self, place: Place, behind: pb.Behind) -> None:
        for choice, skips in ((Choice.DOUBLE, behind.skip_doubles), (Choice.SPLIT, behind.skip_splits)):
            (self.skipped.add if skips else self.skipped.discard)((place, choice))

    def move_start(self, by_ms: int) -> None:
        self.started_ms += by_ms

    def close_betting(self) -> None:
        self.betting_closed = True

    def reopen_betting(self) -> None:
        self.betting_closed = False

    def close_offers(self) -> None:
        self.offers_closed = True

    def close_step(self) -> None:
        self.step_closed = True

    def close(self) -> None:
        self.over = True

    def begin_deal(self, rules: Rules) -> Felt:
        bets = {
            place: Bet(self.ledger.bet_at(place).amount, tuple(w.side_bet for w in wagers if w.side_bet))
            for place, wagers in self.ledger.places.items()
        }
        self.felt = CommonFelt(rules, bets) if rules.common else Felt(rules, bets)
        return self.felt

    def assume(self, act: str) -> None:
        self.assumed.append(act)

    def mark_unpaid(self, place: Place, choice: Choice) -> None:
        self.unpaid.add((place, choice))

    def plan_ahead(self, seat: int, choice: Choice | None) -> None:
        if choice:
            self.ahead[seat] = Ahead(choice, self.first_cards(seat))
        else:
            self.ahead.pop(seat, None)

    def decide(self, place: Place, choice: Choice) -> None:
        assert self.felt
        self.felt.decide(place, choice)
        if not place.player and choice is Choice.SPLIT:
            self.ledger.renumber(place, self.felt.boxes[place.seat])
        if not place.player or self.felt.due is not COMMON_DECISION:
            self._end_decision()

    def show_forks(self, felt: CommonFelt) -> None:
        self.forks_shown = felt.forks

    def take_out(self, places: tuple[Place, ...]) -> None:
        """Off the felt. Their stakes are the ledger's to give back."""
        assert self.felt
        asked = self.felt.due
        self.felt.void(places)
        if self.felt.due != asked:
            self._end_decision()

    def replace_felt(self, felt: Felt) -> None:
        self.felt, self.offers_closed = felt, False
        self._end_decision()
        if isinstance(felt, CommonFelt):
            self.show_forks(felt)

    def _end_decision(self) -> None:
        self.unpaid.clear()
        self.step_closed = False
