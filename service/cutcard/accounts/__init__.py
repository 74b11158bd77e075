"""Tokens and players' details. They can be changed and erased, and are no part of the journal."""
