"""Bundles of records for another machine."""
