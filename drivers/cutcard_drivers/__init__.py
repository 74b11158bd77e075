"""Card readers: their wire formats, the serial port, and emulators."""


class DriverError(Exception):
    """A reader, a port or a card table cannot be used. The text is meant for a person."""
