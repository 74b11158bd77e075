"""Blackjack itself, with no table around it. It needs only the standard library."""
