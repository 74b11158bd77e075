"""The open round, and what is due in it."""
