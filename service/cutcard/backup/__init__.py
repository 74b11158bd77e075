"""Backup, restore and copy of a whole store: the journal and the accounts beside it."""
