"""A supervisor's commands."""
