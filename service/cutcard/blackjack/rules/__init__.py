"""Cards, hands, rule options, payouts and side bets."""
