"""Draws and prints for a terminal."""
