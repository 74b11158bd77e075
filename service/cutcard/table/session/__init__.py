"""What outlasts a round: the settings, the status, the dealer, the shoe and the seats."""
