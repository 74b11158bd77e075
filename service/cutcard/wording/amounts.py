"""The one way in which an amount is written for people: in major units, by the journal's decimal places."""

from collections.abc import Collection
from decimal import Decimal

from cutcard.currencies import ISO_DIGITS, InCurrency, journaled_places
from cutcard.phrases import Money


def money(amount: int, of: InCurrency | str, sign: str = "-") -> str:
    """`of` is the message that holds the amount. A bare code will do only for ISO 4217's decimal places."""
    return f"{Decimal(amount).scaleb(-(places_of(of) or 0)):{sign},f}"


def priced(amount: int, of: InCurrency | str, sign: str = "-") -> str:
    """With the currency's code. One whose decimal places nobody gave stays in its minor unit, and says so."""
    code = of if isinstance(of, str) else of.currency
    return f"{money(amount, of, sign)} {'minor units of ' * (places_of(of) is None)}{code}"


def total(amount: int, currency: str, places: Collection[int]) -> str:
    """A sum over rounds that were journaled with those decimal places. With several it means nothing."""
    if len(places) > 1:
        return "unlike units"
    return money(amount, Money(amount, currency, *places))


def places_of(of: InCurrency | str) -> int | None:
    if isinstance(of, str):
        return ISO_DIGITS.get(of)
    places = journaled_places(of)
    return ISO_DIGITS.get(of.currency) if places is None else places
