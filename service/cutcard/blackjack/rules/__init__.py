"""Cards, hands, rule options and payouts."""
