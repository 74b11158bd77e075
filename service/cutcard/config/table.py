"""One table's part of the config file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal

from cutcard import engines
from cutcard import v1 as pb
from cutcard.blackjack.rules.options import make_rules
from cutcard.blackjack.rules.warnings import warnings
from cutcard.blackjack.side_bets.built_in import UNNAMED
from cutcard.config.returns import ALLOW, check_returns
from cutcard.config.section import ConfigError, Section
from cutcard.config.side_bets import add_side_bets
from cutcard.table import (
    DEFAULT_PLAYERS,
    MAX_PLAYERS,
    MAX_STAKE,
    SECOND_SUPERVISOR_FOR,
    rules_to_proto,
    side_bets_taken,
)
from cutcard_drivers.framing import MAX_REPEAT_MS, Framing
from cutcard_drivers.port import PortSettings
from cutcard_drivers.registry import lookup

TABLE_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")
TABLE_KEYS = (
    "title",
    "node",
    "reader",
    "rules",
    "side_bets",
    ALLOW,
    "limits",
    "timers",
    "max_players",
    "burn_cards",
    "cut_card_after",
    "shuffler",
    "dealer_entry",
    "assume",
    "second_supervisor_for",
    "engine",
)
_PORT_KEYS = ("baud", "card_table", "prefix", "ignore", "repeat_ms", "rtscts")
_READER_KEYS = ("protocol", "port", *_PORT_KEYS, "agent", "emulated")
_CAPS = ("max_behind_seat", "max_side_bet_total", "max_round_payout")
_RANGES = ("min_bet", "max_bet", "min_side_bet", "max_side_bet", "min_tip", "max_tip")
_LIMIT_KEYS = (*_RANGES, *_CAPS, "second_supervisor_above")
_ASSUMABLE = ("peek", "reveal", "end")
_MAX_CURRENCIES = 200
_MAX_TIMER_MS = 24 * 3_600_000
# A new round must be able to start from what lies behind the cut card.
_MIN_BEHIND_CUT_CARD = 20
_DEFAULT_LIMITS = {"EUR": {"min_bet": 100, "max_bet": 500_000, "min_side_bet": 100, "max_side_bet": 10_000}}
# Each timer's default, and its least value. A table could wait for ever without those that cannot be 0.
_TIMERS_MS = {
    "betting_ms": (15_000, 0),
    "offers_ms": (10_000, 0),
    "decision_ms": (15_000, 0),
    "wallet_ms": (5_000, 1),
    "overdue_ms": (15_000, 0),
    "idle_seat_ms": (300_000, 0),
    "assumed_end_ms": (3_000, 1),
    "video_lag_ms": (0, 0),
    "follow_ms": (0, 0),
}


@dataclass(frozen=True, slots=True)
class ReaderConfig:
    kind: Literal["port", "agent", "emulated"]
    protocol: str = ""
    port: PortSettings | None = None
    # So that a reload takes an edited card table for a change of reader.
    card_table_digest: bytes = field(default=b"", repr=False)

    @property
    def plugged_in(self) -> bool:
        """It is a device of one computer, and no other node can reach it."""
        return self.port is not None and not self.port.address.lower().startswith(("socket:", "rfc2217:"))


@dataclass(frozen=True, slots=True)
class TableConfig:
    id: str
    title: str
    # The only node that may run the table; "" for any.
    node: str
    settings: pb.Settings
    reader: ReaderConfig
    warnings: tuple[str, ...] = ()


def parse_table(table_id: str, own: Section, defaults: Section, base: Path, *, wallet: bool) -> TableConfig:
    if not TABLE_ID.fullmatch(table_id):
        raise ConfigError(
            f"{table_id[:40]!r} cannot be a table's id: use 1 to 32 letters, digits, - and _, as in bj1"
        )
    table = Section(_overlay(defaults, own), own.where)
    with table.checking("rules"):
        written = table.values.get("rules")
        rules = make_rules({"preset": written} if isinstance(written, str) else table.section("rules").values)
    assumed = _any_of(table, "assume", _ASSUMABLE)
    timers = table.section("timers", _TIMERS_MS)
    settings = pb.Settings(
        rules=rules_to_proto(rules),
        limits=_limits(table),
        timers=pb.Timers(**{key: timers.number(key, *ms, _MAX_TIMER_MS) for key, ms in _TIMERS_MS.items()}),
        burn_cards=table.number("burn_cards", 1, 0, 10),
        cut_card_after=table.number("cut_card_after", 0, 0, 52 * rules.decks - _MIN_BEHIND_CUT_CARD),
        assume_peek="peek" in assumed,
        assume_reveal="reveal" in assumed,
        assume_end="end" in assumed,
        dealer_entry=table.flag("dealer_entry"),
        wallet=wallet,
        second_supervisor_for=_any_of(table, "second_supervisor_for", SECOND_SUPERVISOR_FOR),
        continuous_shuffler=_is_continuous(table),
    )
    if "max_players" in table:
        most = table.number("max_players", DEFAULT_PLAYERS, 1, MAX_PLAYERS)
        settings.max_players = most if rules.allows_crowd else 0
    reader = _reader(table, base)
    add_side_bets(settings, table, rules)
    _pin_engine(table, settings, reader)
    usual_side_bets = any(bet in UNNAMED for bet in side_bets_taken(settings))
    return TableConfig(
        table_id,
        table.text("title", max_length=80) or table_id,
        table.text("node", max_length=64),
        settings,
        reader,
        (*warnings(rules, usual_side_bets), *check_returns(settings, table, rules)),
    )


def _is_continuous(table: Section) -> bool:
    shuffler = table.text("shuffler", "shoe").lower()
    if shuffler not in ("shoe", "continuous"):
        table.refuse("shuffler", f'must be "shoe" or "continuous", not {shuffler[:40]!r}')
    if shuffler == "continuous" and table.values.get("cut_card_after"):
        table.refuse("cut_card_after", "must be 0 or left out: a continuous shuffler has no cut card")
    return shuffler == "continuous"


def _any_of(table: Section, key: str, valid: tuple[str, ...]) -> list[str]:
    chosen = {each.lower() for each in table.texts(key)}
    if unknown := chosen.difference(valid):
        table.refuse(key, f"cannot hold {min(unknown)[:40]!r}: use any of {', '.join(valid)}")
    return sorted(chosen)


def _pin_engine(table: Section, settings: pb.Settings, reader: ReaderConfig) -> None:
    engine = engines.numbered(table.number("engine", engines.CURRENT.number, 1, engines.CURRENT.number))
    if setting := engine.first_lacked(settings):
        table.refuse("engine", f"is {engine.number}, which has no {setting}: leave one of the two out")
    if reader.protocol == "rfid" and not engine.knows_physical_cards:
        table.refuse(
            "engine", f"is {engine.number}, which cannot tell an rfid reader's cards apart: leave it out"
        )
    # A node that has only engine 1 writes no number, and the two must not take each other's for a change.
    if engine is not engines.ENGINE_1:
        settings.engine = engine.number


def _overlay(defaults: Section, own: Section) -> dict[str, object]:
    """Rules and timers are merged key by key. Any other key of the table replaces the default whole."""
    merged = defaults.values | own.values
    for key in ("rules", "timers"):
        if key in own and key in defaults:
            merged[key] = _keyed(defaults, key) | _keyed(own, key)
    return merged


def _keyed(parent: Section, key: str) -> dict[str, object]:
    written = parent.values[key]
    return {"preset": written} if key == "rules" and isinstance(written, str) else parent.section(key).values


def _limits(table: Section) -> list[pb.Limits]:
    currencies = Section(table.values.get("limits", _DEFAULT_LIMITS), f"{table.where}.limits")
    if not 1 <= len(currencies.values) <= _MAX_CURRENCIES:
        table.refuse("limits", f"must name 1 to {_MAX_CURRENCIES} currencies")
    found = []
    for currency, values in currencies.values.items():
        if not re.fullmatch(r"[a-z][a-z0-9]{2,7}", currency) or not isinstance(values, Mapping):
            currencies.refuse(currency[:40], f"is not a currency's section, as in [{currencies.where}.EUR]")
        amounts = Section(values, f"{currencies.where}.{currency.upper()}", _LIMIT_KEYS)
        for key in ("min_bet", "max_bet"):
            if key not in amounts:
                amounts.refuse(key, "is missing: give it in minor units, so that 500 is 5.00")
        limits = pb.Limits(currency=currency.upper(), min_bet=amounts.number("min_bet", 0, 1, MAX_STAKE))
        limits.max_bet = amounts.number("max_bet", 0, limits.min_bet, MAX_STAKE)
        limits.max_side_bet = amounts.number("max_side_bet", 0, 0, MAX_STAKE)
        least = min(limits.min_bet, limits.max_side_bet)
        limits.min_side_bet = amounts.number("min_side_bet", least, min(least, 1), limits.max_side_bet)
        limits.max_tip = amounts.number("max_tip", 0, 0, MAX_STAKE)
        least = min(1, limits.max_tip)
        limits.min_tip = amounts.number("min_tip", least, least, limits.max_tip)
        for key in _CAPS:
            setattr(limits, key, amounts.number(key, 0, 0, 2**62))
        if "second_supervisor_above" in amounts:
            limits.second_supervisor_above = amounts.number("second_supervisor_above", 0, 0, 2**62)
        found.append(limits)
    return found


def _reader(table: Section, base: Path) -> ReaderConfig:
    reader = table.section("reader", _READER_KEYS)
    if ["port" in reader, reader.flag("agent"), reader.flag("emulated")].count(True) != 1:
        table.refuse(
            "reader",
            'must be {protocol = "beetek", port = "/dev/ttyUSB0"}, {agent = true} or {emulated = true}',
        )
    if "port" not in reader:
        for key in (*_PORT_KEYS, *(["protocol"] if reader.flag("agent") else [])):
            if key in reader:
                reader.refuse(key, "is only for a reader with a port: an agent is given its own as a flag")
    if reader.flag("agent"):
        return ReaderConfig("agent")
    protocol = reader.text("protocol", "beetek" if reader.flag("emulated") else "").lower()
    with reader.checking("protocol"):
        lookup(protocol)
    if reader.flag("emulated"):
        return ReaderConfig("emulated", protocol)
    baud = reader.number("baud", 0, 50, 4_000_000) if "baud" in reader else None
    card_table, framing = reader.path("card_table", base), _framing(reader)
    port = PortSettings(protocol, reader.text("port"), baud, card_table, framing, reader.flag("rtscts"))
    with reader.checking():
        port.check()
    digest = sha256(card_table.read_bytes()).digest() if card_table else b""
    return ReaderConfig("port", protocol, port, digest)


def _framing(reader: Section) -> Framing:
    """A reader's own text may hold a comma or a control character, so it is taken as it is written."""
    prefix, ignore = reader.values.get("prefix", ""), reader.values.get("ignore", [])
    if not isinstance(prefix, str):
        reader.refuse("prefix", 'must be text in quotes, as in "Tag id:"')
    lines = (ignore,) if isinstance(ignore, str) else reader.texts("ignore")
    repeat_ms = reader.number("repeat_ms", 0, 0, MAX_REPEAT_MS) if "repeat_ms" in reader else None
    with reader.checking():
        return Framing(prefix, lines, repeat_ms)
