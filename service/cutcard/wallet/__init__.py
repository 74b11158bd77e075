"""The operator's wallet: its protocol, the cashier that speaks it, and a reference wallet to test against."""
