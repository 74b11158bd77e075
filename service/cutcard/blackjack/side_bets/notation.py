"""A side bet as plain data, which is how the config file, a round script and the journal all write it."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from cutcard.blackjack.rules.cards import RANKS
from cutcard.blackjack.rules.options import spell
from cutcard.blackjack.side_bets.bet import Cards, SideBet
from cutcard.blackjack.side_bets.line import MAX_ODDS, Line
from cutcard.errors import CutcardError

MAX_LINES = 30
KEYS = ("title", "cards", "lines", "blackjack_pushes")

_NAME = re.compile(r"[a-z0-9][a-z0-9_+-]{0,31}")
_ODDS = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,3})?)(?:\s*(?::|/|to)\s*([1-9][0-9]{0,3}))?")
_SUITS = {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}


class SideBetError(CutcardError):
    """A side bet is written wrongly."""


def read_side_bet(name: str, written: object) -> SideBet:
    if not _NAME.fullmatch(name):
        raise SideBetError(f"{name[:40]!r} cannot name a side bet: use 1 to 32 letters, digits, _, + and -")
    try:
        fields = _keyed(written, "it")
        if unknown := [key for key in fields if key not in KEYS]:
            raise SideBetError(f"{unknown[0][:40]!r} is not one of its keys: use {', '.join(KEYS)}")
        cards = Cards(_one_of("cards", fields.get("cards"), *Cards))
        lines = fields.get("lines")
        if not isinstance(lines, list) or not 1 <= len(lines) <= MAX_LINES:
            raise SideBetError(f"lines must be a list of 1 to {MAX_LINES} lines")
        return SideBet(
            name,
            _words("title", fields.get("title", name)),
            cards,
            _best_first([_line(place, line, cards) for place, line in enumerate(lines, 1)]),
            _flag("blackjack_pushes", fields.get("blackjack_pushes", False)),
        )
    except SideBetError as error:
        raise SideBetError(f"side bet {name}: {error}") from None


def write_side_bet(bet: SideBet) -> dict[str, Any]:
    lines = []
    for line in bet.lines:
        conditions = {key: getattr(line, key) for key in CONDITIONS} | {"total": list(line.total)}
        lines.append({"name": line.name, "pays": line.pays} | {k: v for k, v in conditions.items() if v})
    written = {"title": bet.title, "cards": str(bet.cards), "lines": lines}
    return written | ({"blackjack_pushes": True} if bet.blackjack_pushes else {})


def with_odds(bet: SideBet, pays: object) -> SideBet:
    """The same bet with other odds for some of its lines. Odds of 0 take a line out."""
    lines = {spell(line.name): line for line in bet.lines}
    try:
        for name, odds in _keyed(pays, "pays").items():
            if name not in lines:
                raise SideBetError(f"it has no line {name[:40]!r}: its lines are {', '.join(lines)}")
            if spell(odds) == "0":
                del lines[name]
            else:
                lines[name] = replace(lines[name], odds=_odds(f"line {name!r}", odds))
        if not lines:
            raise SideBetError("it has no line left")
    except SideBetError as error:
        raise SideBetError(f"side bet {bet.name}: {error}") from None
    return replace(bet, lines=_best_first(list(lines.values())))


def _best_first(lines: list[Line]) -> tuple[Line, ...]:
    names = [spell(line.name) for line in lines]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SideBetError(f"two lines are named {twice[0]!r}")
    return tuple(sorted(lines, key=lambda line: -line.odds))


def _line(place: int, written: object, cards: Cards) -> Line:
    fields = _keyed(written, f"line {place}")
    name = _words(f"the name of line {place}", fields.pop("name", None))
    valid = _ON_THE_DEALER if cards is Cards.DEALER else _ON_FIRST_CARDS
    try:
        odds = _odds("pays", fields.pop("pays", None))
        if unknown := [key for key in fields if key not in valid]:
            raise SideBetError(
                f'{unknown[0][:40]!r} is not a condition where cards = "{cards}": use {", ".join(valid)}'
            )
        if not fields:
            raise SideBetError(f"it has no condition: use {', '.join(valid)}")
        return Line(name, odds, **{key: valid[key](key, value) for key, value in fields.items()})
    except SideBetError as error:
        raise SideBetError(f"line {name!r}: {error}") from None


def _keyed(written: object, what: str) -> dict[str, object]:
    if not isinstance(written, Mapping):
        raise SideBetError(f"{what} must be keys with their values, not {_shown(written)}")
    fields = {spell(key): value for key, value in written.items()}
    if len(fields) < len(written):
        raise SideBetError(f"{what} gives a key twice, in different letter case")
    return fields


def _words(key: str, value: object) -> str:
    if not isinstance(value, str) or not 1 <= len(value.strip()) <= 40:
        raise SideBetError(f"{key} must be text of 1 to 40 characters, not {_shown(value)}")
    # Text that is pasted from a document has no-break spaces.
    words = "".join(" " if unicodedata.category(each) == "Zs" else each for each in value).strip()
    if hidden := [each for each in words if not each.isprintable()]:
        raise SideBetError(f"{key} has the invisible character U+{ord(hidden[0]):04X}: take it out")
    return words


def _odds(key: str, value: object) -> Fraction:
    match = _ODDS.fullmatch(spell(value))
    odds = Fraction(match[1]) / int(match[2] or 1) if match else Fraction()
    if not 0 < odds <= MAX_ODDS or odds.denominator > 1000:
        raise SideBetError(f'{key} must be odds such as 25 or "5:2", up to {MAX_ODDS}, not {_shown(value)}')
    return odds


def _one_of(key: str, value: object, *valid: str) -> str:
    if value is None or spell(value) not in valid:
        raise SideBetError(f"{key} must be one of {', '.join(valid)}, not {_shown(value)}")
    return spell(value)


def _flag(key: str, value: object) -> bool:
    return _one_of(key, value, "true", "false") == "true"


def _true(key: str, value: object) -> bool:
    """`same_suit = false` could be read as "not suited", and no condition says that."""
    if spell(value) != "true":
        raise SideBetError(f"{key} can only be true, not {_shown(value)}: leave it out to ask for nothing")
    return True


def _ranks(key: str, value: object) -> str:
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    ranks = re.sub(r"[\s,-]", "", text.upper().replace("10", "T"))
    if not 2 <= len(ranks) <= 3 or not set(ranks) <= set(RANKS):
        raise SideBetError(f'{key} must give a rank for each card, such as "6 7 8", not {_shown(value)}')
    return ranks


def _suit(key: str, value: object) -> str:
    return _one_of(key, _SUITS.get(spell(value), value), *_SUITS.values())[0]


def _colour(key: str, value: object) -> str:
    return _one_of(key, value, "red", "black")


def _number(key: str, value: object) -> int:
    if not re.fullmatch(r"[1-9][0-9]?", spell(value)):
        raise SideBetError(f"{key} must be a whole number from 1 to 99, not {_shown(value)}")
    return int(spell(value))


def _totals(key: str, value: object) -> tuple[int, ...]:
    given = value if isinstance(value, list) and value else [value]
    return tuple(sorted({_number(key, each) for each in given}))


def _shown(value: object) -> str:
    return "nothing" if value is None else repr(value)[:40]


_ON_ANY_CARDS: dict[str, Callable[[str, object], Any]] = {
    "total": _totals,
    "bust": _true,
    "dealer_blackjack": _true,
}
_ON_FIRST_CARDS: dict[str, Callable[[str, object], Any]] = {
    "ranks": _ranks,
    "suit": _suit,
    "colour": _colour,
    "same_rank": _true,
    "same_suit": _true,
    "same_colour": _true,
    "straight": _true,
} | _ON_ANY_CARDS
_ON_THE_DEALER: dict[str, Callable[[str, object], Any]] = _ON_ANY_CARDS | {"min_cards": _number}
CONDITIONS = tuple(_ON_FIRST_CARDS | _ON_THE_DEALER)
