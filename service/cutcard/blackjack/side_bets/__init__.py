"""Side bets as data: a pay table's lines, what a bet pays, how one is written, and the built-in ones."""
