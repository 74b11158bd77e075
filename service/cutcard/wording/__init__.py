"""Makes the sentences that people read."""
