"""Moves old records from a store to its archive. `cutcard.journal.archive` reads them back."""
