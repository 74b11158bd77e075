"""Checks each card and each act of the dealer against what is due. It keeps no state of its own."""
