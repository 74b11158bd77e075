"""Blackjack itself: cards, hands, rules, payouts and strategy. Standard library only."""
