"""Simulated people at a running service, which they know only through `cutcard.client` and a reader."""
