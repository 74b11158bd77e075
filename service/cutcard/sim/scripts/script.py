"""One line of JSON, checked and turned into a script."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cutcard.blackjack.rules.options import Rules, make_rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.blackjack.side_bets.built_in import BUILT_IN
from cutcard.blackjack.side_bets.notation import read_side_bet
from cutcard.errors import CutcardError
from cutcard.table import MAX_PLAYERS, MAX_STAKE, SEATS

# Room for a table of 20,000 players, each with bets and decisions.
MAX_LINE = 8 * 2**20
MAX_TOKENS = 200_000
SEAT_NAMES = {str(seat): seat for seat in SEATS}
NAME = re.compile(r"[^\W\d_][\w.-]{0,39}")

_FOLLOWS = ["double", "split"]
_FIELDS = ("id", "rules", "bets", "behind", "side_bets", "pay_tables", "play", "dealer", "expect")


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    number: int
    expect: Mapping[str, object] | None


@dataclass(frozen=True, slots=True)
class BadLine(Line):
    error: str


class Behind(NamedTuple):
    seat: int
    bet: int
    follow: frozenset[str]


@dataclass(frozen=True, slots=True)
class Script(Line):
    rules: Rules
    # These two are by seat, or by name at a common table.
    bets: Mapping[str, int]
    side_bets: Mapping[str, Mapping[str, int]]
    behind: Mapping[str, Behind]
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
        bets = _bets(fields.get("bets"), rules)
        behind = _behind(fields.get("behind", {}))
        known = BUILT_IN | _pay_tables(fields.get("pay_tables", {}))
        side_bets = _side_bets(fields.get("side_bets", {}), bets, known, rules)
        staked = tuple(bet for name, bet in known.items() if any(name in own for own in side_bets.values()))
        tokens = _tokens(fields.get("play"))
        scripted = _scripted(fields.get("dealer"))
        return Script(id, number, expect, rules, bets, side_bets, behind, staked, tokens, scripted)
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


def _by_seat(value: object, what: str, example: str) -> dict[str, Any]:
    given = _without_repeats([(key.strip(), each) for key, each in _object(value, what, example).items()])
    for key in given:
        if key not in SEAT_NAMES:
            raise CutcardError(f'{what} names seat {key[:20]!r}: the seats are "1" to "7"')
    return {key: given[key] for key in sorted(given)}


def _by_name(value: object, what: str, example: str) -> dict[str, Any]:
    given = {key.strip(): each for key, each in _object(value, what, example).items()}
    if len(given) > MAX_PLAYERS:
        raise CutcardError(f"{what} names {len(given):,} players, and the limit is {MAX_PLAYERS:,}")
    # A token may have a name in any letter case.
    _without_repeats([(key.strip().lower(), None) for key in _object(value, what, example)])
    for key in given:
        if not NAME.fullmatch(key):
            raise CutcardError(
                f"{what} names {key[:50]!r}: a player's name is a letter, "
                "and then up to 39 letters, digits, full stops, - and _"
            )
    return given


def _by_player(value: object, what: str, example: str, rules: Rules) -> dict[str, Any]:
    if rules.common:
        return _by_name(value, f"at a common table, {what}", f'{{"ann": {example}}}')
    return _by_seat(value, what, f'{{"1": {example}}}')


def _called(key: str) -> str:
    return f"seat {key}" if key in SEAT_NAMES else key


def _bets(value: object, rules: Rules) -> dict[str, int]:
    bets = _by_player(value, "bets", "1000", rules)
    if not bets:
        example = "ann" if rules.common else "1"
        raise CutcardError(f'bets is empty: a round needs one, such as {{"{example}": 1000}}')
    return {key: _stake(stake, f"{_called(key)}'s bet") for key, stake in bets.items()}


def _behind(value: object) -> dict[str, Behind]:
    example, found = '{"seat": 1, "bet": 500, "follow": ["double"]}', {}
    for name, written in _by_name(value, "behind", f'{{"ann": {example}}}').items():
        pairs = _object(written, f"{name}'s bet behind", example).items()
        given = _without_repeats([(key.strip().lower(), each) for key, each in pairs if each is not None])
        if unknown := given.keys() - {"seat", "bet", "follow"}:
            raise CutcardError(f"{name}'s bet behind has {min(unknown)[:40]!r}: use seat, bet and follow")
        seat, follow = str(given.get("seat")).strip().removesuffix(".0"), given.get("follow", _FOLLOWS)
        if seat not in SEAT_NAMES:
            raise CutcardError(f"{name}'s bet behind needs a seat, 1 to {SEATS[-1]}")
        words = [str(each).strip().lower() for each in follow] if isinstance(follow, list) else [""]
        if not set(words) <= set(_FOLLOWS):
            raise CutcardError(f'{name}\'s follow must be a list with any of "double" and "split"')
        found[name] = Behind(SEAT_NAMES[seat], _stake(given.get("bet"), f"{name}'s bet"), frozenset(words))
    return found


def _pay_tables(value: object) -> dict[str, SideBet]:
    given = _object(value, "pay_tables", '{"red": {"cards": "first_two", "lines": [...]}}')
    named = _without_repeats([(name.strip().lower(), written) for name, written in given.items()])
    return {name: read_side_bet(name, written) for name, written in named.items()}


def _side_bets(
    value: object, bets: Mapping[str, int], known: Mapping[str, SideBet], rules: Rules
) -> dict[str, dict[str, int]]:
    found = {}
    for key, given in _by_player(value, "side_bets", '{"perfect_pairs": 100}', rules).items():
        stakes = _object(given, f"{_called(key)}'s side bets", '{"perfect_pairs": 100, "21+3": 100}')
        stakes = _without_repeats([(name.strip().lower(), stake) for name, stake in stakes.items()])
        if key not in bets:
            raise CutcardError(f"{_called(key)} has a side bet and no bet")
        if unknown := [name for name in stakes if name not in known]:
            raise CutcardError(f"{unknown[0][:40]!r} is not a side bet: use {', '.join(known)}")
        found[key] = {name: _stake(stake, f"{_called(key)}'s {name}") for name, stake in stakes.items()}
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
