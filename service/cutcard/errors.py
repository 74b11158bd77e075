"""The one kind of error that is meant for a person to read."""


class CutcardError(Exception):
    """Bad input or a bad environment. The command prints the text, with no traceback, and exits 2."""
