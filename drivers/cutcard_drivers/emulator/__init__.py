"""Emulated readers, which speak a real wire format on a pseudo-terminal or a TCP port."""

from cutcard_drivers.emulator.faults import Faults
from cutcard_drivers.emulator.reader import EmulatedReader

__all__ = ["EmulatedReader", "Faults"]
