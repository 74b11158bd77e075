"""The unit in which books are compared: hub88's, or the minor unit of a currency that is finer than that."""

from collections.abc import Mapping
from decimal import Decimal

from cutcard.currencies import decimal_places
from cutcard.errors import CutcardError
from cutcard.wallet.protocols.hub88 import WIRE_DIGITS


def wire_digits(currency: str, declared: Mapping[str, int]) -> int:
    return max(WIRE_DIGITS, declared.get(currency, 0))


def wire_per_minor(currency: str, declared: Mapping[str, int]) -> int:
    """How many of that unit make one minor unit."""
    return int(10 ** (wire_digits(currency, declared) - decimal_places(currency, declared)))


def in_wire_units(minor: int, currency: str, journaled: int | None, declared: Mapping[str, int]) -> int:
    if journaled is None:
        return minor * wire_per_minor(currency, declared)
    if journaled > (digits := wire_digits(currency, declared)):
        raise CutcardError(
            f"{currency} once had {journaled} places: give --minor-digits {currency}={journaled}"
        )
    return int(minor * 10 ** (digits - journaled))


def shown(amount: Decimal, places: int = 2) -> str:
    """Major units, with so many decimal places or as many more as the amount needs."""
    whole, _, fraction = f"{amount:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(places, '0')}".rstrip(".")
