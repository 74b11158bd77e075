"""The side bets. A seat's first two cards and the up card decide them, and only the best line pays."""

from cutcard.blackjack.rules.cards import RANKS, RED_SUITS, Card
from cutcard.blackjack.rules.payouts import Outcome, Paid
from cutcard.phrases import phrase

# Each line's odds, to 1.
PERFECT_PAIRS = {"perfect pair": 25, "coloured pair": 12, "mixed pair": 6}
TWENTY_ONE_PLUS_THREE = {"suited trips": 100, "straight flush": 40, "trips": 30, "straight": 10, "flush": 5}

# An ace is high or low, and no straight turns the corner.
_STRAIGHTS = {frozenset((RANKS + "A")[low : low + 3]) for low in range(12)}


def pay_perfect_pairs(stake: int, first: Card, second: Card) -> Paid:
    if first[0] != second[0]:
        return Paid(Outcome.LOSE, 0, phrase("pays-no-pair"))
    if first == second:
        return _win(stake, PERFECT_PAIRS, "perfect pair")
    same_colour = (first[1] in RED_SUITS) == (second[1] in RED_SUITS)
    return _win(stake, PERFECT_PAIRS, "coloured pair" if same_colour else "mixed pair")


def pay_twenty_one_plus_three(stake: int, first: Card, second: Card, up: Card) -> Paid:
    ranks = frozenset((first[0], second[0], up[0]))
    flush = first[1] == second[1] == up[1]
    if len(ranks) == 1:
        return _win(stake, TWENTY_ONE_PLUS_THREE, "suited trips" if flush else "trips")
    if ranks in _STRAIGHTS:
        return _win(stake, TWENTY_ONE_PLUS_THREE, "straight flush" if flush else "straight")
    if flush:
        return _win(stake, TWENTY_ONE_PLUS_THREE, "flush")
    return Paid(Outcome.LOSE, 0, phrase("pays-no-poker-hand"))


def _win(stake: int, odds: dict[str, int], line: str) -> Paid:
    return Paid(Outcome.WIN, stake + stake * odds[line], phrase("pays-line", line=line, odds=odds[line]))
