"""Finds the best play for each total and pair, and the house edge against just that play."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from cutcard.blackjack.maths.dealer import VALUES
from cutcard.blackjack.maths.returns import NO_CARDS, Cell, Hand, Returns
from cutcard.blackjack.maths.strategy import EARLY_SURRENDER, Plan, Strategy
from cutcard.blackjack.rules.options import Rules

# Hands, each with the chance of holding it.
Holdings: TypeAlias = Mapping[Hand, float]

_HARD = range(4, 21)
_SOFT = range(12, 21)
_TOTALS = (
    *((points, False) for points in range(4, 11)),
    *((points, True) for points in _SOFT),
    *((points, False) for points in range(11, 21)),
)
_MAX_PASSES = 4
_BLACKJACK_PAYS = {"3:2": 1.5, "6:5": 1.2}


@dataclass(frozen=True, slots=True)
class Analysis:
    """The edge is in percent of the first bet, from a full shoe, never taking insurance or even money."""

    house_edge_percent: float
    strategy: Strategy


@dataclass(frozen=True, slots=True)
class _Column:
    """The chart's column for one up card, and what the player makes against that card."""

    totals: Mapping[Cell, Plan]
    pairs: Mapping[int, Plan]
    player_return: float


def solve(rules: Rules) -> Analysis:
    """Works everything out afresh. `cutcard.blackjack.maths.cache.analyse` remembers the answer."""
    columns = [_solve_column(Returns(rules, up)) for up in VALUES]
    player_return = sum(
        column.player_return * (4 if up == 10 else 1) / 13 for up, column in zip(VALUES, columns, strict=True)
    )
    pairs = {value: tuple(column.pairs[value] for column in columns) for value in columns[0].pairs}
    free = _charts(rules, columns, free=True) if _has_free_hands(rules) else None
    return Analysis(
        -100 * player_return, replace(_charts(rules, columns, free=False), pairs=pairs, free=free)
    )


def _has_free_hands(rules: Rules) -> bool:
    return rules.free_split and rules.max_hands > 1


def _charts(rules: Rules, columns: list[_Column], *, free: bool) -> Strategy:
    def chart(cards: int) -> Strategy:
        hard, soft = (
            {
                points: tuple(each.totals[Cell(points, soft, cards, free)] for each in columns)
                for points in rows
            }
            for soft, rows in ((False, _HARD), (True, _SOFT))
        )
        return Strategy(hard, soft)

    return replace(chart(2), longer={cards: chart(cards) for cards in range(3, rules.charlie)})


def _solve_column(returns: Returns) -> _Column:
    deals = _deals(returns)
    pairs = [hand for hand in deals if hand.gone[0] == hand.gone[1]] if returns.rules.max_hands > 1 else []
    # A free hand is planned as if it had been dealt, which leaves out only the pair's other card.
    free = {hand._replace(free=True): chance for hand, chance in deals.items()}
    starts = {**deals, **free} if _has_free_hands(returns.rules) else deals
    _plan_hitting(returns, starts)
    for cell, same_total in _reached(returns, starts, lambda cell: False).items():
        unpaired = {hand: chance for hand, chance in same_total.items() if hand not in pairs}
        returns.plans[cell] = _improve(returns, unpaired or same_total, returns.plans[cell])
    pair_plans = {
        hand: _improve(returns, {hand: 1.0}, _hit_or_stand(returns, {hand: 1.0}), may_split=True)
        for hand in pairs
    }
    player_return = 0.0
    for hand, chance in deals.items():
        if hand.points == 21:
            pays = _BLACKJACK_PAYS[returns.rules.blackjack_pays]
            player_return += chance * pays * (1 - returns.dealer.blackjack(hand.gone))
        else:
            plan = pair_plans.get(hand) or returns.plans[returns.cell(hand)]
            player_return += chance * (_acts(returns)[plan[0]](hand) - returns.fixed_loss(hand))
    return _Column(returns.plans, {hand.gone[0]: plan for hand, plan in pair_plans.items()}, player_return)


def _deals(returns: Returns) -> Holdings:
    deals: dict[Hand, float] = defaultdict(float)
    for first, first_chance in returns.dealer.next_cards(()):
        for second, second_chance in returns.dealer.next_cards((first,)):
            deals[NO_CARDS.take(first).take(second)] += first_chance * second_chance
    return deals


def _plan_hitting(returns: Returns, deals: Holdings) -> None:
    """Settles hit or stand for each total. Which hands make a total depends on the answers, so it repeats."""
    # Near a Charlie there are cells that good play never reaches, and they need a plan too.
    possible = _reached(returns, deals, lambda cell: bool(returns.rules.charlie))
    for _ in range(_MAX_PASSES):
        before = returns.plans
        reached = _reached(returns, deals, lambda cell: returns.plans.get(cell) == ("hit",))
        returns.forget_plans()
        for cell in reversed(_cells(returns.rules)):
            if hands := reached.get(cell) or possible.get(cell):
                returns.plans[cell] = _hit_or_stand(returns, hands)
        for cell in _cells(returns.rules):
            if cell not in returns.plans:
                returns.plans[cell] = returns.plans[cell._replace(cards=cell.cards - 1)]
        if returns.plans == before:
            return


def _cells(rules: Rules) -> list[Cell]:
    """A hit only ever leads to a cell later in this list."""
    return [
        Cell(points, soft, cards, free)
        for free in ((False, True) if _has_free_hands(rules) else (False,))
        for cards in range(2, rules.charlie or 3)
        for points, soft in _TOTALS
    ]


def _reached(returns: Returns, deals: Holdings, hits: Callable[[Cell], bool]) -> Mapping[Cell, Holdings]:
    """By cell, the hands that a player comes to hold, and has to decide on."""
    reached: dict[Cell, dict[Hand, float]] = defaultdict(lambda: defaultdict(float))
    for hand, chance in deals.items():
        if not returns.is_over(hand):
            reached[returns.cell(hand)][hand] = chance
    for cell in filter(hits, _cells(returns.rules)):
        for hand, chance in reached[cell].items():
            for card, card_chance in returns.dealer.next_cards(hand.gone):
                if not returns.is_over(after := hand.take(card)):
                    reached[returns.cell(after)][after] += chance * card_chance
    return reached


def _hit_or_stand(returns: Returns, hands: Holdings) -> Plan:
    return ("hit",) if _worth(returns.hit, hands) > _worth(returns.stand, hands) else ("stand",)


def _improve(returns: Returns, hands: Holdings, plan: Plan, *, may_split: bool = False) -> Plan:
    """Puts in front of `plan` each first-decision act that beats all those behind it."""
    hand = next(iter(hands))
    allowed = {
        "double": returns.may_double(hand),
        "split": may_split,
        "surrender": returns.rules.surrender != "none" and not hand.free,
        EARLY_SURRENDER: returns.rules.surrender == "early" and returns.peeks and not hand.free,
    }
    acts = _acts(returns)
    best = _worth(acts[plan[0]], hands)
    for act, is_allowed in allowed.items():
        if is_allowed and (worth := _worth(acts[act], hands)) > best:
            plan, best = (act, *plan), worth
    return plan


def _acts(returns: Returns) -> Mapping[str, Callable[[Hand], float]]:
    return {
        "hit": returns.hit,
        "stand": returns.stand,
        "double": returns.double,
        "split": returns.split,
        "surrender": returns.surrender,
        EARLY_SURRENDER: returns.early_surrender,
    }


def _worth(act: Callable[[Hand], float], hands: Holdings) -> float:
    return sum(chance * act(hand) for hand, chance in hands.items())
