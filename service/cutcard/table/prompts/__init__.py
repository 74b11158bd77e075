"""Asks for what is due, and times the wait."""
