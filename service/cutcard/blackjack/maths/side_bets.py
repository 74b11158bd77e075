"""A side bet's exact return from a full shoe, by counting every deal."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import perm, prod
from typing import NamedTuple

from cutcard.blackjack.maths.dealer import VALUES, endings
from cutcard.blackjack.maths.kept import kept
from cutcard.blackjack.rules.cards import DECK, RANKS, VALUE
from cutcard.blackjack.rules.hands import is_blackjack
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import Cards, SideBet
from cutcard.blackjack.side_bets.line import Shape

# No dealer's hand has this many cards, so every hand's chance is a whole number of deals of this many.
_DEALERS_CARDS = 14


class _Deal(NamedTuple):
    shape: Shape
    player_blackjack: bool
    dealer_blackjack: bool


@dataclass(frozen=True, slots=True)
class Odds:
    # The chance that each line is the one that pays, by its name.
    chances: Mapping[str, Fraction]
    # What comes back on average for a stake of 1, before rounding.
    returns: Fraction
    variance: Fraction

    @property
    def return_percent(self) -> float:
        return float(100 * self.returns)


def odds_of(bet: SideBet, rules: Rules) -> Odds:
    """Takes up to a second of CPU the first time that a bet is seen with that number of decks."""
    return _odds(bet, rules.decks, rules.soft_17 == "hit")


@lru_cache(maxsize=1024)
def _odds(bet: SideBet, decks: int, hits_soft_17: bool) -> Odds:
    question = [repr(bet), decks, hits_soft_17]
    wins, pushes, deals = kept("side-bet", question, lambda: _count(bet, decks, hits_soft_17))
    chances = {name: Fraction(ways, deals) for name, ways in wins.items()}
    mean, square = (
        sum((chances[line.name] * (line.odds + 1) ** power for line in bet.lines), Fraction(pushes, deals))
        for power in (1, 2)
    )
    return Odds(chances, mean, square - mean**2)


def _count(bet: SideBet, decks: int, hits_soft_17: bool) -> tuple[dict[str, int], int, int]:
    """The deals on which each line pays, those that push, and all."""
    if bet.cards is Cards.DEALER:
        deals = _dealers_hands(decks, hits_soft_17)
    else:
        deals = _first_cards(decks, with_up=bet.cards is Cards.FIRST_TWO_AND_UP)
    wins, pushes = dict.fromkeys((line.name for line in bet.lines), 0), 0
    for deal, ways in deals.items():
        if deal.player_blackjack and bet.blackjack_pushes:
            pushes += ways
        elif line := bet.best_line(deal.shape, deal.dealer_blackjack):
            wins[line.name] += ways
    return wins, pushes, deals.total()


@lru_cache(maxsize=16)
def _first_cards(decks: int, *, with_up: bool) -> Counter[_Deal]:
    """In how many ways the player's two cards, the up card and the hole card give each deal."""
    deals: Counter[_Deal] = Counter()
    shapes: dict[tuple[str, ...], Shape] = {}
    for two in combinations_with_replacement(DECK, 2):
        ways = decks * (decks - 1) if two[0] == two[1] else 2 * decks * decks
        natural = is_blackjack(two)
        # How many hole cards make a blackjack of an ace, and of a ten.
        gone = [VALUE[card] for card in two]
        completing = {1: 16 * decks - gone.count(10), 10: 4 * decks - gone.count(1)}
        for up in DECK:
            cards = tuple(sorted((*two, up))) if with_up else two
            shape = shapes.get(cards) or shapes.setdefault(cards, Shape.of(cards))
            dealt, blackjacks = ways * (decks - two.count(up)), completing.get(VALUE[up], 0)
            deals[_Deal(shape, natural, False)] += dealt * (52 * decks - 3 - blackjacks)
            if blackjacks:
                deals[_Deal(shape, natural, True)] += dealt * blackjacks
    return deals


@lru_cache(maxsize=16)
def _dealers_hands(decks: int, hits_soft_17: bool) -> Counter[_Deal]:
    """The dealer always plays such a hand out, so what players draw meanwhile does not change its odds."""
    deals: Counter[_Deal] = Counter()
    shoe = {value: decks * (16 if value == 10 else 4) for value in VALUES}
    for values, points, orders in _every_hand(hits_soft_17):
        taken, left = Counter(values), 52 * decks - len(values)
        ways = orders * prod(perm(shoe[value], times) for value, times in taken.items())
        ways *= perm(left - 2, _DEALERS_CARDS - len(values))
        naturals = 2 * (shoe[1] - taken[1]) * (shoe[10] - taken[10])
        # A line on the dealer's hand can ask for its length and its total, and never for its ranks.
        shape = Shape((RANKS[0],) * len(values), "", "", points)
        blackjack = points == 21 and len(values) == 2
        deals[_Deal(shape, True, blackjack)] += ways * naturals
        deals[_Deal(shape, False, blackjack)] += ways * (perm(left, 2) - naturals)
    return deals


def _every_hand(hits_soft_17: bool) -> Iterator[tuple[tuple[int, ...], int, int]]:
    for up in VALUES:
        for (drawn, points), orders in endings(up, hits_soft_17=hits_soft_17).items():
            yield (up, *drawn), points, orders
