"""The operators' part of the config file: whose each gateway is, and what its players may stake where."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import time
from typing import NoReturn
from zoneinfo import ZoneInfo

from cutcard import engines
from cutcard import v1 as pb
from cutcard.config.section import ConfigError, Section
from cutcard.config.table import TableConfig
from cutcard.errors import CutcardError
from cutcard.journal.books.calendar import MIDNIGHT_UTC, GamingDay
from cutcard.table import MAX_STAKE
from cutcard.wallet.settings import WalletSettings

OPERATOR_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")
GATEWAY_NAME = re.compile(r"\w[\w.@-]{0,39}")
# What metrics and reports call the gateways that no operator names. In the journal their operator is "".
UNNAMED = "default"
MAX_OPERATORS = 1_000
MAX_GATEWAYS = 50

_KEYS = ("gateways", "tables", "currencies", "limits", "gaming_day", "wallet")
_RANGES = (("min_bet", "max_bet"), ("min_side_bet", "max_side_bet"))


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    # The names of its gateways' tokens.
    gateways: tuple[str, ...]
    # These two are empty for all.
    tables: tuple[str, ...] = ()
    currencies: tuple[str, ...] = ()
    # Each narrows a table's own. An amount of 0 narrows nothing.
    limits: tuple[pb.Limits, ...] = ()
    gaming_day: GamingDay = MIDNIGHT_UTC
    wallet: WalletSettings | None = None

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise ConfigError(f"operators.{self.name}.{key} {problem}")


@dataclass(slots=True)
class Operators:
    named: dict[str, Operator] = field(default_factory=dict)
    _by_gateway: dict[str, Operator] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._by_gateway = {}
        for operator in self.named.values():
            for gateway in operator.gateways:
                if (other := self._by_gateway.setdefault(gateway, operator)) is not operator:
                    operator.refuse("gateways", f"names {gateway}, which is a gateway of {other.name}")

    def of_gateway(self, gateway: str) -> Operator | None:
        return self._by_gateway.get(gateway)

    def of_player(self, reference: str) -> Operator | None:
        """Whose the player is now. A wager names its own operator, which is the one that counts for it."""
        gateway, colon, _ = reference.partition(":")
        return self.of_gateway(gateway) if colon else None

    def aliases(self, reference: str) -> list[str]:
        """An id means one person in all of an operator's gateways: these are that person's references."""
        operator, own_id = self.of_player(reference), reference.partition(":")[2]
        return [f"{gateway}:{own_id}" for gateway in operator.gateways] if operator else [reference]

    @property
    def wallets(self) -> dict[str, WalletSettings]:
        return {name: operator.wallet for name, operator in self.named.items() if operator.wallet}

    def check(self, tables: Mapping[str, TableConfig], *, default_wallet: bool) -> None:
        """Holds each operator to its tables."""
        any_wallet = default_wallet or bool(self.wallets)
        for operator in self.named.values():
            if any_wallet and not operator.wallet:
                operator.refuse("wallet", "is missing: if there is any wallet, each operator needs one")
            if unknown := [table for table in operator.tables if table not in tables]:
                operator.refuse("tables", f"names {unknown[0][:40]!r}, and there is no such table")
            own = [tables[table] for table in operator.tables or tables]
            _check_currencies(operator, own)
            for table in own:
                _check_table(operator, table)


def parse_operators(top: Section, read_wallet: Callable[[Section], WalletSettings]) -> Operators:
    """`read_wallet` reads the key `wallet` of the section that it is given."""
    sections = top.section("operators")
    if len(sections.values) > MAX_OPERATORS:
        top.refuse("operators", f"can hold at most {MAX_OPERATORS:,} operators")
    named = {}
    for name in sorted(sections.values):
        if not OPERATOR_NAME.fullmatch(name) or name == UNNAMED:
            raise ConfigError(
                f"{name[:40]!r} cannot name an operator: use 1 to 32 letters, digits, - and _,"
                f" other than {UNNAMED}"
            )
        section = sections.section(name, _KEYS)
        named[name] = Operator(
            name,
            _gateways(section),
            tuple(sorted({table.lower() for table in _some(section, "tables")})),
            tuple(sorted({currency.upper() for currency in _some(section, "currencies")})),
            tuple(_limits(section.section("limits"))),
            _gaming_day(section.section("gaming_day", ("starts", "timezone"))),
            read_wallet(section) if "wallet" in section else None,
        )
    return Operators(named)


def _some(section: Section, key: str) -> tuple[str, ...]:
    """An empty list must not be taken for the default, which is all."""
    if key in section and not section.texts(key):
        section.refuse(key, "is empty: name at least one, or leave the key out to mean all")
    return section.texts(key)


def _gateways(section: Section) -> tuple[str, ...]:
    if "gateways" not in section:
        section.refuse("gateways", 'is missing: name its gateways\' tokens, as in ["north-web"]')
    if len(gateways := section.texts("gateways")) > MAX_GATEWAYS:
        section.refuse("gateways", f"can name at most {MAX_GATEWAYS}: tokens with one name count as one")
    for gateway in gateways:
        if not GATEWAY_NAME.fullmatch(gateway):
            section.refuse("gateways", f"holds {gateway[:60]!r}, which cannot be a token's name")
    return gateways


def _limits(currencies: Section) -> Iterable[pb.Limits]:
    keys = [key for pair in _RANGES for key in pair]
    for currency, values in currencies.values.items():
        if not isinstance(values, Mapping):
            currencies.refuse(currency[:40], f"is not a currency's section, as in [{currencies.where}.EUR]")
        amounts = Section(values, f"{currencies.where}.{currency[:40].upper()}", keys)
        limits = pb.Limits(currency=currency.upper())
        for key in amounts.values:
            setattr(limits, key, amounts.number(key, 0, 1, MAX_STAKE))
        for least, most in _RANGES:
            if most in amounts and getattr(limits, most) < getattr(limits, least):
                amounts.refuse(most, f"is less than {least}")
        yield limits


def _gaming_day(section: Section) -> GamingDay:
    starts, timezone = section.values.get("starts"), section.text("timezone", "UTC", max_length=100)
    if not isinstance(starts, time):
        try:
            starts = time.fromisoformat(section.text("starts", "00:00").zfill(5))
        except ValueError:
            section.refuse("starts", 'must be a time of day, as in "06:00"')
    if starts.tzinfo:
        section.refuse("starts", "must have no offset: name the zone in timezone")
    try:
        ZoneInfo(timezone)
    except (KeyError, ValueError, OSError):
        section.refuse("timezone", f'must name a time zone, as in "Europe/Helsinki", not {timezone!r}')
    return GamingDay(starts, timezone)


def _check_currencies(operator: Operator, tables: Iterable[TableConfig]) -> None:
    offered = {limits.currency for table in tables for limits in table.settings.limits}
    if unknown := set(operator.currencies) - offered:
        operator.refuse("currencies", f"names {min(unknown)[:40]!r}, which none of its tables takes")
    taken = set(operator.currencies) or offered
    if unknown := {limits.currency for limits in operator.limits} - taken:
        operator.refuse("limits", f"names {min(unknown)[:40]!r}, in which its players cannot bet")
    try:
        if operator.wallet:
            operator.wallet.check_currencies(sorted(taken))
    except CutcardError as error:
        operator.refuse(
            "wallet", f"cannot carry one of its currencies, which `currencies` can narrow: {error}"
        )


def _check_table(operator: Operator, table: TableConfig) -> None:
    if not engines.numbered(table.settings.engine).has(pb.Wager.DESCRIPTOR.fields_by_name["operator"]):
        operator.refuse("tables", f"takes in {table.id}, which is pinned to an engine that has no operators")
    offered = {limits.currency: limits for limits in table.settings.limits}
    if operator.currencies and not offered.keys() & operator.currencies:
        operator.refuse("tables", f"takes in {table.id}, which has none of its currencies")
    for own in operator.limits:
        for keys in _RANGES if own.currency in offered else ():
            least, most = (getattr(offered[own.currency], key) for key in keys)
            for key in keys:
                # A table that takes no side bets leaves nothing to narrow.
                if most and (amount := getattr(own, key)) and not least <= amount <= most:
                    operator.refuse(
                        f"limits.{own.currency}.{key}",
                        f"is {amount}, outside the {least} to {most} of table {table.id}",
                    )
