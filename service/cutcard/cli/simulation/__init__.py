"""The commands that run a simulated studio."""
