"""One common table with thousands of players, played through real gateways' streams."""
