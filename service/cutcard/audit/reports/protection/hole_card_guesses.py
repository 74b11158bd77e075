"""Reads insurance and unusual plays as guesses at the hole card, and judges each when the card is shown.

It takes only what the whole table was shown. The chance of a guess is worked out from every card that had
been face up by then, so counting cards does not beat it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from cutcard import v1 as pb
from cutcard.audit.reports.protection.hole_card_plays import favouring, makes_blackjack
from cutcard.blackjack.rules.cards import DECK, VALUE, Card

Test: TypeAlias = Literal["hole_card_insurance", "hole_card_plays"]
# A seat's own player goes by the seat's number until the round's result names them.
Who: TypeAlias = int | str

_ONE_DECK = Counter(VALUE[card] for card in DECK)
_ON_A_TEN = (pb.OFFER_INSURANCE, pb.OFFER_EVEN_MONEY)
_TEN = frozenset({10})
# A play that suits more hole cards than this says too little about them.
_MAX_CHANCE = 0.7


class Guess(NamedTuple):
    who: Who
    test: Test
    chance: float
    right: bool


@dataclass(slots=True)
class _Round:
    up: int = 0
    # The hole cards that each has guessed. A player's second guess in a round would tell nothing new.
    waiting: dict[Test, dict[Who, frozenset[int]]] = field(
        default_factory=lambda: {"hole_card_insurance": {}, "hole_card_plays": {}}
    )
    judged: list[Guess] = field(default_factory=list)
    # At a common table: each path as it was last asked.
    paths: dict[str, pb.Path] = field(default_factory=dict)


class Guesses:
    """Those at one table."""

    def __init__(self) -> None:
        # The shoe whose count is known, and how many of each value it has yet to show.
        self._shoe, self._unseen = "", Counter[int]()
        self._round = _Round()
        self._guessing = False

    def take(self, event: pb.Event) -> None:
        match event.WhichOneof("kind"):
            case "shoe_loaded":
                self._fill(event.shoe_loaded.shoe, event.shoe_loaded.decks)
            case "table_started" if event.table_started.restored:
                self._fill("", 0)
            case "round_opened":
                self._round, self._guessing = _Round(), event.round_opened.shoe == self._shoe != ""
            case "round_mended":
                self._guessing = False
            case "card_dealt" if card := event.card_dealt.card:
                self._unseen[VALUE[card]] -= 1
                if not (event.card_dealt.seat or self._round.up):
                    self._round.up = VALUE[card]
            case "revealed":
                self._reveal(VALUE[event.revealed.card])
            case "peeked" if self._guessing:
                # Insurance is judged here, since a hole card that is no ten may never be turned.
                self._judge("hole_card_insurance", 10 if event.peeked.blackjack else 0, self._unseen)
            case _ if self._guessing and self._round.up:
                self._take_play(event)

    def end(self, result: pb.RoundResult, decks: int) -> list[Guess]:
        """A void round counts too: to leave it out would let the hole card choose which guesses count."""
        judged, self._round, self._guessing = self._round.judged, _Round(), False
        if result.cards_returned:
            self._fill(result.shoe if decks else "", decks)
        return judged

    def _fill(self, shoe: str, decks: int) -> None:
        self._shoe, self._guessing = shoe, False
        self._unseen = Counter({value: copies * decks for value, copies in _ONE_DECK.items()})

    def _take_play(self, event: pb.Event) -> None:
        match event.WhichOneof("kind"):
            case "due":
                self._round.paths.update((path.name, path) for path in event.due.paths)
            case "offer_answered":
                self._answer(event.offer_answered.seat, event.offer_answered.offer)
            case "taken_back":
                self._round.waiting["hole_card_insurance"].pop(event.taken_back.seat, None)
            case "decided":
                decided = event.decided
                self._play(decided.seat, decided.choice, decided.hands[decided.hand - 1].cards)
            case "player_event":
                player, chosen = event.player_event.player, event.player_event.chosen
                self._answer(player, chosen.offer)
                if chosen.choice and chosen.path and (path := self._round.paths.get(chosen.path[:-1])):
                    self._play(player, chosen.choice, path.hands[chosen.hand - 1].cards)

    def _answer(self, who: Who, offer: pb.Offer.ValueType) -> None:
        if offer in _ON_A_TEN and self._round.up == 1:
            self._round.waiting["hole_card_insurance"][who] = _TEN

    def _play(self, who: Who, choice: pb.Choice.ValueType, cards: Sequence[Card]) -> None:
        values = [VALUE[card] for card in (cards[:1] if choice == pb.CHOICE_SPLIT else cards)]
        if holes := favouring(choice, sum(values), 1 in values, self._round.up):
            self._round.waiting["hole_card_plays"].setdefault(who, holes)

    def _reveal(self, hole: int) -> None:
        if self._guessing:
            self._judge("hole_card_insurance", hole, self._unseen)
            # Plays are judged given no blackjack, which holds whether or not the dealer has peeked.
            if not makes_blackjack(up := self._round.up, hole):
                possible = {value: n for value, n in self._unseen.items() if not makes_blackjack(up, value)}
                self._judge("hole_card_plays", hole, Counter(possible))
        self._guessing = False
        self._unseen[hole] -= 1

    def _judge(self, test: Test, hole: int, unseen: Counter[int]) -> None:
        waiting, self._round.waiting[test] = self._round.waiting[test], {}
        self._round.judged += _judged(test, waiting, hole, +unseen)


def _judged(
    test: Test, waiting: dict[Who, frozenset[int]], hole: int, unseen: Counter[int]
) -> Iterator[Guess]:
    for who, holes in waiting.items():
        chance = sum(unseen[value] for value in holes) / max(unseen.total(), 1)
        if 0 < chance <= _MAX_CHANCE:
            yield Guess(who, test, chance, hole in holes)
