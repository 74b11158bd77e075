"""A wallet with play money, to test against."""
