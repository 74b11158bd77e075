"""One round on the felt: its phases, the deal, the decisions, and corrections to its cards."""
