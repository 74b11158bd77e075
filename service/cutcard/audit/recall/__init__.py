"""Tells the story of one round."""
