"""Simulated people at a table in this process, with no server, reader or clock."""
