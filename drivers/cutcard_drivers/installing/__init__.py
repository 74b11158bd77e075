"""The work of `cutcard reader`: finding a reader, hearing it, and checking or enrolling its decks."""
