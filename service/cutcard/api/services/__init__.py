"""The RPCs' handlers."""
