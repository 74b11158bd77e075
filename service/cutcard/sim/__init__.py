"""Simulated dealers and players, round scripts, and load and fault runs."""
