"""Starts and stops the tables of this node."""
