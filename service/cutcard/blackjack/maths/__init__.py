"""Basic strategy and the house edge of any rule set, by counting every way that the cards can fall."""

from cutcard.blackjack.maths.solver import Analysis, solve
from cutcard.blackjack.maths.strategy import Strategy

__all__ = ["Analysis", "Strategy", "solve"]
