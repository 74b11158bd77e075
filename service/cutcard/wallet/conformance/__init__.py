"""Checks that an operator's wallet keeps the protocol."""
