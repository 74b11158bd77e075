"""Amounts as statements spell them, read exactly or refused."""

import re
from collections.abc import Mapping
from enum import StrEnum

from cutcard.errors import CutcardError
from cutcard.wallet.protocols.hub88 import WIRE_DIGITS
from cutcard.wallet.protocols.units import wire_digits, wire_per_minor

MAX_AMOUNT_CHARS = 50
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([., '])(?:[0-9]{3}\1)*[0-9]{3}|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")
_PLAIN = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u2019": "'", "\u2212": "-"})


class Unit(StrEnum):
    # As in hub88: the major unit × 100,000.
    WALLET = "wallet"
    MAJOR = "major"
    MINOR = "minor"


def read_amount(text: str, currency: str, unit: Unit, decimal_mark: str, overrides: Mapping[str, int]) -> int:
    """In the unit of `wire_digits`."""
    quoted = f"the amount {text[:MAX_AMOUNT_CHARS]!r}"
    if len(text) > MAX_AMOUNT_CHARS:
        raise CutcardError(f"{quoted} is longer than {MAX_AMOUNT_CHARS} characters")
    if re.search(r"[0-9][eE][+-]?[0-9]", text):
        raise CutcardError(f"{quoted} has an exponent and may have been rounded: export it with every digit")
    sign, number = _unsigned(text.translate(_PLAIN).strip())
    readings = {
        reading
        for mark in decimal_mark or ".,"
        if (reading := _split(number, mark)) and (unit is Unit.MAJOR or reading[1] in ("", "0"))
    }
    if not readings:
        wanted = (
            "a number such as 12.50"
            + (f", with {decimal_mark!r} as its decimal mark" if decimal_mark else "")
            if unit is Unit.MAJOR
            else "a whole number: for amounts such as 12.50, give --amounts major"
        )
        raise CutcardError(f"{quoted} is not {wanted}")
    if len(readings) > 1:
        raise CutcardError(f"{quoted} is ambiguous: say which mark is the decimal one with --decimal-mark")
    whole, fraction = readings.pop()
    places = wire_digits(currency, overrides)
    if len(fraction.rstrip("0")) > places:
        raise CutcardError(f"{quoted} has more than {places} decimal places")
    match unit:
        case Unit.MAJOR:
            amount = int(whole + fraction[:places].ljust(places, "0"))
        case Unit.MINOR:
            amount = int(whole) * wire_per_minor(currency, overrides)
        case Unit.WALLET:
            amount = int(whole) * 10 ** (places - WIRE_DIGITS)
    if amount >= 2**63:
        raise CutcardError(f"{quoted} is larger than any that the protocol can carry")
    return sign * amount


def _unsigned(text: str) -> tuple[int, str]:
    if text.startswith("(") and text.endswith(")"):
        return -1, text[1:-1]
    if text.startswith("-"):
        return -1, text[1:]
    if text.endswith("-"):
        return -1, text[:-1]
    return 1, text.removeprefix("+")


def _split(number: str, mark: str) -> tuple[str, str] | None:
    """The digits before and after `mark`, if the number makes sense with that as its decimal mark."""
    whole, marked, fraction = number.partition(mark)
    if marked and not re.fullmatch(r"[0-9]+", fraction):
        return None
    if _GROUPED.fullmatch(whole):
        return re.sub(r"[^0-9]", "", whole), fraction
    if re.fullmatch(r"[0-9]+", whole) or (marked and not whole):
        return whole or "0", fraction
    return None
