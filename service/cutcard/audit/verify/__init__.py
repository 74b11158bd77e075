"""Checks hashes, signatures, replay and money."""
