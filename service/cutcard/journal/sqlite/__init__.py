"""The journal in a data directory."""
