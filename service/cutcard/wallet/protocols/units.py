"""Exact conversion between a currency's minor unit and the wallet's unit."""

from collections.abc import Mapping

from cutcard.currencies import ISO_DIGITS
from cutcard.errors import CutcardError

# The wallet counts hundred-thousandths of the major unit, whatever the currency.
WIRE_DIGITS = 5


class UnknownCurrency(CutcardError):
    """Nothing says how large the currency's minor unit is. A guess could be wrong a hundredfold."""


def minor_digits(currency: str, overrides: Mapping[str, int]) -> int:
    digits = overrides.get(currency, ISO_DIGITS.get(currency))
    if digits is None:
        raise UnknownCurrency(
            f"{currency[:20]!r} is not an ISO 4217 currency, so its minor unit is unknown: "
            f"give its number of decimal places, 0 to {WIRE_DIGITS}, in wallet.minor_digits"
        )
    return digits


def check_overrides(overrides: Mapping[str, int]) -> None:
    for currency, digits in overrides.items():
        if currency != currency.upper():
            raise CutcardError(f"wallet.minor_digits: write {currency[:20]!r} in capitals")
        if type(digits) is not int or not 0 <= digits <= WIRE_DIGITS:
            raise CutcardError(
                f"wallet.minor_digits: {currency[:20]!r} must have 0 to {WIRE_DIGITS} decimal places, "
                f"not {digits!r}: the wallet cannot count anything smaller"
            )


def wire_per_minor(currency: str, overrides: Mapping[str, int]) -> int:
    """How many of the wallet's units make one minor unit."""
    return int(10 ** (WIRE_DIGITS - minor_digits(currency, overrides)))


def in_major_units(wire: int, digits: int = 2) -> str:
    """An amount in the wallet's unit as a decimal, with `digits` places or as many more as it needs."""
    whole, fraction = divmod(abs(wire), 10**WIRE_DIGITS)
    places = f"{fraction:0{WIRE_DIGITS}}".rstrip("0").ljust(digits, "0")
    return f"{'-' if wire < 0 else ''}{whole}{'.' if places else ''}{places}"
