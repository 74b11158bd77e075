"""Reads the journal and never writes to it: verify, replay, recall, export and reports."""
