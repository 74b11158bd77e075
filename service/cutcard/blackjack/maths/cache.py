"""Remembers each rule set's strategy and house edge, in memory and in the user's cache directory."""

from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from cutcard.blackjack.maths import Analysis, Strategy, solve
from cutcard.blackjack.maths.kept import kept
from cutcard.blackjack.rules.options import Rules

__all__ = ["Analysis", "analyse"]


def analyse(rules: Rules) -> Analysis:
    """Takes a few seconds of CPU the first time that a rule set is seen: keep it off an event loop."""
    # These options change no odds, so rule sets that differ only in them share an answer.
    alone = replace(rules, bet_behind=False, seating="seats")
    return _recall(
        replace(alone, split_deal="both_first", insurance=True, even_money=False, stray_card="burn")
    )


@lru_cache(maxsize=256)
def _recall(rules: Rules) -> Analysis:
    stored = kept("analysis", asdict(rules), lambda: asdict(solve(rules)))
    return Analysis(stored["house_edge_percent"], _strategy(stored["strategy"]))


def _strategy(stored: dict[str, Any]) -> Strategy:
    hard, soft, pairs = (
        {int(number): tuple(map(tuple, row)) for number, row in stored[name].items()}
        for name in ("hard", "soft", "pairs")
    )
    longer = {int(cards): _strategy(chart) for cards, chart in stored["longer"].items()}
    return Strategy(hard, soft, pairs, longer, stored["free"] and _strategy(stored["free"]))
