"""The faults that an emulated reader can have, and the damage that they do to bytes."""

import random
from dataclasses import asdict, dataclass

from cutcard_drivers import DriverError

# An idle line that picks up interference reads mostly as ones.
_NOISE_BYTES = bytes([0x80, 0xC0, 0xE0, 0xF0, 0xF8, 0xFC, 0xFE, 0xFF])


@dataclass(frozen=True)
class Faults:
    """The chance of each fault for each read, from 0 to 1. Only `misreads` costs a card."""

    fragments: float = 0.0
    """The frame arrives in pieces."""
    noise: float = 0.0
    """Stray bytes come before it."""
    repeats: float = 0.0
    """It is sent once more, in formats that can mark or debounce a repeat."""
    bad_checksums: float = 0.0
    """Its first copy is damaged, in formats that have a checksum."""
    misreads: float = 0.0
    """A failed read is reported in place of the card."""
    unplugs: float = 0.0
    """The cable is pulled and put back before it."""

    def __post_init__(self) -> None:
        for name, rate in asdict(self).items():
            if not 0 <= rate <= 1:
                raise DriverError(f"the rate of {name} must be from 0 to 1, not {rate}")


def noise(rng: random.Random) -> bytes:
    return bytes(rng.choices(_NOISE_BYTES, k=rng.randint(1, 12)))


def damaged(frame: bytes, rng: random.Random) -> bytes:
    """One bit flipped in the last byte before a two-byte checksum."""
    broken = bytearray(frame)
    broken[-3] ^= 1 << rng.randrange(8)
    return bytes(broken)


def fragments(data: bytes, rng: random.Random) -> list[bytes]:
    cuts = sorted(rng.sample(range(1, len(data)), min(3, len(data) - 1)))
    return [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True)]
