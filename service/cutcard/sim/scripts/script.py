"""One line of JSON, checked and turned into a script."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cutcard.blackjack.rules.options import Rules, make_rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.blackjack.side_bets.built_in import BUILT_IN
from cutcard.blackjack.side_bets.notation import read_side_bet
from cutcard.errors import CutcardError
from cutcard.table import MAX_STAKE, SEATS

# Room for a table of 20,000 players, each with bets and decisions.
MAX_LINE = 8 * 2**20
MAX_TOKENS = 200_000
SEAT_NAMES = {str(seat): seat for seat in SEATS}

_FIELDS = ("id", "rules", "bets", "side_bets", "pay_tables", "play", "dealer", "expect")


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    number: int
    expect: Mapping[str, object] | None


@dataclass(frozen=True, slots=True)
class BadLine(Line):
    error: str


@dataclass(frozen=True, slots=True)
class Script(Line):
    rules: Rules
    bets: Mapping[int, int]
    side_bets: Mapping[int, Mapping[str, int]]
    # Of the side bets that are staked on.
    pay_tables: tuple[SideBet, ...]
    tokens: tuple[str, ...]
    # The dealer's acts are among the tokens, and not implied.
    scripted: bool


def parse_line(text: str, number: int) -> Script | BadLine:
    id, expect = str(number), None
    try:
        fields = _fields(text)
        id = _id(fields.get("id", id))
        expect = _object(fields["expect"], "expect", '{"status": "settled"}') if "expect" in fields else None
        rules = make_rules(_object(fields.get("rules", {}), "rules", '{"preset": "american", "decks": 2}'))
        bets = _bets(fields.get("bets"))
        known = BUILT_IN | _pay_tables(fields.get("pay_tables", {}))
        side_bets = _side_bets(fields.get("side_bets", {}), bets, known)
        staked = tuple(bet for name, bet in known.items() if any(name in own for own in side_bets.values()))
        tokens = _tokens(fields.get("play"))
        scripted = _scripted(fields.get("dealer"))
        return Script(id, number, expect, rules, bets, side_bets, staked, tokens, scripted)
    except CutcardError as error:
        return BadLine(id, number, expect, f"line {number}: {error}")


def _fields(text: str) -> dict[str, Any]:
    if len(text) > MAX_LINE:
        raise CutcardError(f"it is longer than the limit of {MAX_LINE:,} characters")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise CutcardError(
            f"it is not JSON ({error.msg} at column {error.colno}): write one whole script on each line"
        ) from None
    except (ValueError, RecursionError):
        raise CutcardError("it has a number too long, or nesting too deep, to be a script") from None
    given = _object(document, "a script", '{"bets": {"1": 1000}, "play": "Th 9d Kc 8s stand"}')
    # A field in another letter case must not pass for one that is ignored: "Rules" would change nothing.
    named = [(key.strip().lower(), value) for key, value in given.items() if value is not None]
    return _without_repeats([(key, value) for key, value in named if key in _FIELDS])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise CutcardError(f"{key[:40]!r} is given twice")
        found[key] = value
    return found


def _object(value: object, what: str, example: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise CutcardError(f"{what} must be a JSON object, such as {example}")
    return value


def _id(value: object) -> str:
    if isinstance(value, list | dict):
        raise CutcardError("id must be text")
    return value if isinstance(value, str) else json.dumps(value)


def _by_seat(value: object, what: str, example: str) -> dict[int, Any]:
    given = _without_repeats([(key.strip(), each) for key, each in _object(value, what, example).items()])
    for key in given:
        if key not in SEAT_NAMES:
            raise CutcardError(f'{what} names seat {key[:20]!r}: the seats are "1" to "7"')
    return {SEAT_NAMES[key]: given[key] for key in sorted(given)}


def _bets(value: object) -> dict[int, int]:
    bets = _by_seat(value, "bets", '{"1": 1000}')
    if not bets:
        raise CutcardError('bets is empty: a round needs one, such as {"1": 1000}')
    return {seat: _stake(stake, f"seat {seat}'s bet") for seat, stake in bets.items()}


def _pay_tables(value: object) -> dict[str, SideBet]:
    given = _object(value, "pay_tables", '{"red": {"cards": "first_two", "lines": [...]}}')
    named = _without_repeats([(name.strip().lower(), written) for name, written in given.items()])
    return {name: read_side_bet(name, written) for name, written in named.items()}


def _side_bets(
    value: object, bets: Mapping[int, int], known: Mapping[str, SideBet]
) -> dict[int, dict[str, int]]:
    found = {}
    for seat, given in _by_seat(value, "side_bets", '{"1": {"perfect_pairs": 100}}').items():
        stakes = _object(given, f"seat {seat}'s side bets", '{"perfect_pairs": 100, "21+3": 100}')
        stakes = _without_repeats([(name.strip().lower(), stake) for name, stake in stakes.items()])
        if seat not in bets:
            raise CutcardError(f"seat {seat} has a side bet and no bet")
        if unknown := [name for name in stakes if name not in known]:
            raise CutcardError(f"{unknown[0][:40]!r} is not a side bet: use {', '.join(known)}")
        found[seat] = {name: _stake(stake, f"seat {seat}'s {name}") for name, stake in stakes.items()}
    return found


def _stake(value: object, what: str) -> int:
    # Spreadsheets and data frames write a whole number as 1000.0.
    if isinstance(value, float) and value.is_integer() and value <= MAX_STAKE:
        value = int(value)
    if type(value) is not int or not 1 <= value <= MAX_STAKE:
        shown = "a list or an object" if isinstance(value, list | dict) else json.dumps(value)[:40]
        raise CutcardError(f"{what} is {shown}: write a whole number of minor units, 1 to {MAX_STAKE}")
    return value


def _tokens(value: object) -> tuple[str, ...]:
    if not isinstance(value, str):
        raise CutcardError('play must be text, such as "Th 9d Kc 8s stand"')
    tokens = tuple(value.split())
    if len(tokens) > MAX_TOKENS:
        raise CutcardError(f"play has {len(tokens)} tokens, and the limit is {MAX_TOKENS:,}")
    return tokens


def _scripted(value: object) -> bool:
    dealer = "faultless" if value is None else value
    if not isinstance(dealer, str) or dealer.strip().lower() not in ("faultless", "scripted"):
        raise CutcardError('dealer must be "faultless" or "scripted"')
    return dealer.strip().lower() == "scripted"
