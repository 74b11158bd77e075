"""Checks what is read from the journal, before anything acts on it."""
