"""The web pages and their HTTP bridge: a client of the API, with no power of its own."""
