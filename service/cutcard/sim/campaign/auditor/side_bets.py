"""The campaign's side bets a second time, as plain code. Odds are to 1: a push is 0, and a loss is -1."""

from collections.abc import Callable, Sequence

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.blackjack import RANKS, best, is_natural

Cards = Sequence[str]
Odds = Callable[[Cards, Cards], float]

_STRAIGHTS = [set((RANKS + "A")[low : low + 3]) for low in range(12)]


def _ranks(cards: Cards) -> str:
    return "".join(sorted(card[0] for card in cards))


def _suited(cards: Cards) -> bool:
    return len({card[1] for card in cards}) == 1


def _perfect_pairs(two: Cards, dealer: Cards) -> float:
    one, other = two
    if one[0] != other[0]:
        return -1
    if one == other:
        return 25
    return 12 if (one[1] in "hd") == (other[1] in "hd") else 6


def _poker(two: Cards, dealer: Cards) -> float:
    three = [*two, dealer[0]]
    ranks, flush = set(_ranks(three)), _suited(three)
    if len(ranks) == 1:
        return 100 if flush else 30
    if ranks in _STRAIGHTS:
        return 40 if flush else 10
    return 5 if flush else -1


def _hot_3(two: Cards, dealer: Cards) -> float:
    three = [*two, dealer[0]]
    if _ranks(three) == "777":
        return 100
    return {21: 20 if _suited(three) else 4, 20: 2, 19: 1}.get(best(three), -1)


def _lucky_lucky(two: Cards, dealer: Cards) -> float:
    three = [*two, dealer[0]]
    if best(three) != 21:
        return 2 if best(three) in (19, 20) else -1
    return {"777": (50, 200), "678": (30, 100)}.get(_ranks(three), (3, 15))[_suited(three)]


def _lucky_ladies(two: Cards, dealer: Cards) -> float:
    if best(two) != 20:
        return -1
    if list(two) == ["Qh", "Qh"]:
        return 1000 if is_natural(dealer) else 125
    return 19 if two[0] == two[1] else 9 if _suited(two) else 4


def _royal_match(two: Cards, dealer: Cards) -> float:
    return -1 if not _suited(two) else 25 if _ranks(two) == "KQ" else 2.5


def _bust_it(two: Cards, dealer: Cards) -> float:
    if is_natural(two):
        return 0
    return {3: 1, 4: 2, 5: 9, 6: 50, 7: 100}.get(len(dealer), 250) if best(dealer) > 21 else -1


def _hotter_3(two: Cards, dealer: Cards) -> float:
    usual = _hot_3(two, dealer)
    return {100.0: 150, 2: 3.5, 1: -1}.get(usual, usual)


def _seeing_red(two: Cards, dealer: Cards) -> float:
    if any(card[1] in "sc" for card in two):
        return 1.5 if is_natural(dealer) else -1
    return 50 if _ranks(two) == "AA" else 10 if two[0][0] == two[1][0] else 2


def _three_in_line(two: Cards, dealer: Cards) -> float:
    if is_natural(two):
        return 0
    three = [*two, dealer[0]]
    if set(_ranks(three)) in _STRAIGHTS and len({card[1] in "hd" for card in three}) == 1:
        return 25
    if all(card[1] == "s" for card in three):
        return 12
    return 3 if best(three) > 21 else 1.25 if best(three) in (13, 17) else -1


def _long_way(two: Cards, dealer: Cards) -> float:
    if is_natural(dealer):
        return 6
    return 8 if len(dealer) >= 5 else 4 if best(dealer) == 22 else 0.5 if best(dealer) > 22 else -1


def odds_of(name: str, settings: pb.Settings) -> Odds:
    """A built-in bet whose odds were changed is known by its title. No pay table is read."""
    changed = any((bet.name, bet.title) == (name, "Hotter 3") for bet in settings.side_bets)
    return _hotter_3 if changed else _ODDS[name]


def rides_on_dealer(name: str, two: Cards) -> bool:
    return name == "long_way" or (name == "bust_it" and not is_natural(two))


_ODDS: dict[str, Odds] = {
    "perfect_pairs": _perfect_pairs,
    "21+3": _poker,
    "hot_3": _hot_3,
    "lucky_lucky": _lucky_lucky,
    "lucky_ladies": _lucky_ladies,
    "royal_match": _royal_match,
    "bust_it": _bust_it,
    "seeing_red": _seeing_red,
    "three_in_line": _three_in_line,
    "long_way": _long_way,
}
