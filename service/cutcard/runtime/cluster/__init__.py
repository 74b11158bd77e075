"""Shares the tables out among several nodes."""
