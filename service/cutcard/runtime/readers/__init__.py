"""Brings a reader's reports to its table, from a local port or from an agent."""
