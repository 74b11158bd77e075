"""The commands about blackjack itself, which need no service."""
