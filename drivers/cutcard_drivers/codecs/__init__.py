"""The wire formats of the readers that are built in."""
