"""Something to tell a person, as a code and its arguments. `cutcard.wording` makes the sentence."""

from typing import NamedTuple, TypeAlias

from cutcard.currencies import InCurrency, journaled_places


class Money(NamedTuple):
    """An amount in the currency's minor unit."""

    amount: int
    currency: str
    decimal_places: int | None = None

    @classmethod
    def of(cls, amount: int, like: InCurrency) -> "Money":
        return cls(amount, like.currency, journaled_places(like))


class Fixed(NamedTuple):
    """A number with so many decimal places: 99.50 is Fixed(9950, 2)."""

    units: int
    places: int

    @classmethod
    def rounded(cls, number: float, places: int) -> "Fixed":
        return cls(round(round(number, places) * 10**places), places)


class Phrase(NamedTuple):
    code: str
    # A name that comes several times makes a list.
    arguments: tuple[tuple[str, "Value"], ...] = ()


Value: TypeAlias = str | int | Fixed | Money | Phrase


def phrase(code: str, /, **arguments: Value) -> Phrase:
    """The code names a message in wording/locales. Journals keep it, so its arguments keep their meaning."""
    return Phrase(code, tuple(arguments.items()))


def listed(*items: Value) -> Phrase:
    return Phrase("list", tuple(("items", item) for item in items))


def either(*items: Phrase) -> Phrase:
    if len(items) < 2:
        return listed(*items)
    return phrase("either", first=items[0], second=either(*items[1:]))


def clauses(*items: Phrase) -> Phrase:
    """A list whose items have commas of their own. It nests by halves, since a message's depth is limited."""
    if len(items) < 2:
        return items[0] if items else phrase("none")
    half = len(items) // 2
    return phrase("two-clauses", first=clauses(*items[:half]), second=clauses(*items[half:]))


def led_by(first: Phrase | None, second: Phrase) -> Phrase:
    """Two sentences, or the second alone."""
    return phrase("two-sentences", first=first, second=second) if first else second


def verbatim(text: str) -> Phrase:
    """For words that come from elsewhere, such as a wallet or a reader."""
    return phrase("verbatim", text=text)
