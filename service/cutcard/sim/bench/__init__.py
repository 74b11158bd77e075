"""Measures a real `cutcard serve`, with the load in this process, beside the floors that bound it."""
