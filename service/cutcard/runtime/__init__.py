"""Runs the tables: orders their inputs, commits their records, then tells the world."""
