"""Episodes with real processes, which are killed, cut off and upgraded under load."""
