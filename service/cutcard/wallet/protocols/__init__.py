"""How cutcard speaks to an operator's wallet."""
