"""The commands for an operator's wallet."""
