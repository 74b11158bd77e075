"""The money of a round: what may be staked, each wager, what it pays, and the transfers that follow."""
