"""Money, dealers' work and game protection over a span of time."""
