"""Reads a wallet's statement."""
