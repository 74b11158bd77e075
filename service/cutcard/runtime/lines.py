"""What counts as one line of plain text, in a config file and in a request."""

# People's words may hold a no-break space or a joiner, which Python does not count as printable.
_HARMLESS = "\xa0\u200c\u200d\u202f\u3000"


def is_one_line(text: str) -> bool:
    return text.isprintable() or all(char.isprintable() or char in _HARMLESS for char in text)
