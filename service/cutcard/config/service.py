"""The config file: its keys, their defaults, and the checks that need no running service."""

import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cutcard.config.archive import ArchiveConfig, parse_archive
from cutcard.config.operators import Operators, parse_operators
from cutcard.config.section import ConfigError, Section
from cutcard.config.table import TABLE_KEYS, ReaderConfig, TableConfig, parse_table
from cutcard.config.toml_file import parse_toml
from cutcard.config.wallet import WALLET_KEYS, give_decimal_places, parse_currencies, parse_wallet
from cutcard.config.witnesses import WitnessConfig, parse_witnesses
from cutcard.config.written import written
from cutcard.errors import CutcardError
from cutcard.journal.keys import key_file_path
from cutcard.journal.location import is_postgres
from cutcard.journal.sealing_setup import require_outside
from cutcard.text import host_port, is_loopback, read_text
from cutcard.wallet.settings import WalletSettings
from cutcard.wording import Languages, checking

__all__ = ["Config", "ConfigError", "ReaderConfig", "TableConfig", "load_config", "parse_config"]

MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_TABLES = 5_000
OFF = "off"

_KEYS = (
    "data",
    "listen",
    "metrics",
    "http",
    "http_hosts",
    "simulated",
    "grace_ms",
    "signing_key",
    "sealing_key",
    "checkpoint_file",
    "witness_ms",
    "witnesses",
    "archive",
    "locales",
    "security",
    "currencies",
    "wallet",
    "operators",
    "node",
    "defaults",
    "tables",
)
_SECURITY_KEYS = (
    "tokens",
    "cert",
    "key",
    "client_ca",
    "peer_ca",
    "insecure",
    "calls_per_second",
    "max_streams",
)
_NODE_KEYS = ("name", "advertise", "lease_ms")
# What a file that was copied from a page tends to bring with it.
_PASTED = (
    ("[‘’“”]", "use straight quotes"),
    ("(?m)^[^\"'#\n]*\xa0", "replace its no-break spaces with plain ones"),
    ("(?m)^```", "remove the lines that start with ```"),
)


@dataclass(frozen=True, slots=True)
class Security:
    tokens: bool
    cert: Path | None
    key: Path | None
    # Callers must show a certificate from this authority.
    client_ca: Path | None
    # The authority behind the other nodes' certificates.
    peer_ca: Path | None
    insecure: bool
    # These two are for each caller.
    calls_per_second: int
    max_streams: int


@dataclass(frozen=True, slots=True)
class NodeConfig:
    name: str
    # Where the other nodes reach this one; "" to work it out from `listen`.
    advertise: str
    lease_ms: int


@dataclass(frozen=True, slots=True)
class Config:
    data: str
    listen: str
    metrics: str
    http: str
    http_hosts: tuple[str, ...]
    simulated: bool
    grace_ms: int
    signing_key: Path | None
    sealing_key: Path | None
    checkpoint_file: Path | None
    witness_ms: int
    witnesses: tuple[WitnessConfig, ...]
    archive: ArchiveConfig | None
    languages: Languages
    security: Security
    # Decimal places, where ISO 4217 has none or others.
    currencies: Mapping[str, int]
    # For the gateways that no operator names.
    wallet: WalletSettings | None
    operators: Operators
    node: NodeConfig
    tables: dict[str, TableConfig]
    written: Mapping[str, bytes] = field(repr=False, compare=False)

    @property
    def wallets(self) -> dict[str, WalletSettings]:
        """By operator, with "" for `[wallet]`."""
        return self.operators.wallets | ({"": self.wallet} if self.wallet else {})

    @property
    def warnings(self) -> list[str]:
        found = [f"table {table.id}: {text}" for table in self.tables.values() for text in table.warnings]
        if not is_postgres(self.data):
            found += [
                f"table {table.id}: it is for the node {table.node}, so this one ({self.node.name}) "
                "will not run it, and no other can share a data directory"
                for table in self.tables.values()
                if table.node not in ("", self.node.name)
            ]
        if self.operators.named and not (self.security.tokens or self.simulated):
            found.append("a caller with no token belongs to no operator, and sees all: set security.tokens")
        for language in self.languages.spoken:
            found += [f"locales: {text}" for text in checking.warnings(language)] if language.own else []
        if exposed := self._exposed():
            found.append(f"{exposed} is open to the network without both TLS and tokens")
        return found

    def check(self) -> None:
        """The checks that must wait until the command-line flags have been applied."""
        if (exposed := self._exposed()) and not self.security.insecure:
            raise ConfigError(
                f"{exposed} is beyond loopback, which needs TLS and tokens: set cert, key and tokens = true"
                " under [security], or accept the risk with insecure = true"
            )
        if is_postgres(self.data):
            for table in self.tables.values():
                if table.reader.plugged_in and not table.node:
                    raise ConfigError(
                        f"tables.{table.id}.node is missing: on PostgreSQL, a table whose reader is plugged"
                        f' into a node must name it, as in node = "{self.node.name}"'
                    )
        key_file_path(self.data, self.signing_key)
        if self.sealing_key:
            require_outside(self.data, self.sealing_key)

    def _exposed(self) -> str:
        if not (self.security.tokens and self.security.cert):
            for key, address in (("listen", self.listen), ("http", self.http)):
                if address != OFF and not is_loopback(host_port(address)[0]):
                    return f"{key} = {address}"
        return ""


def load_config(path: Path) -> Config:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        return parse_config(parse_toml(text), path.absolute().parent)
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply to be a config file") from None
    except ValueError as error:
        hint = next((f": {hint}" for pattern, hint in _PASTED if re.search(pattern, text)), "")
        raise ConfigError(f"{path} is not valid TOML: {error}{hint}") from None
    except CutcardError as error:
        raise ConfigError(f"{path}: {error}") from None


def parse_config(values: Mapping[str, object], base: Path) -> Config:
    """Relative paths start from `base`."""
    top = Section(values, "", _KEYS)
    security = _security(top.section("security", _SECURITY_KEYS), base)
    currencies = parse_currencies(top)

    def wallet_of(parent: Section, *older_keys: str) -> WalletSettings:
        section = parent.section("wallet", (*WALLET_KEYS, *older_keys))
        return parse_wallet(section, base, insecure=security.insecure, currencies=currencies)

    wallet = wallet_of(top, "minor_digits") if "wallet" in top else None
    operators = parse_operators(top, wallet_of)
    tables = _tables(top, base, wallet, currencies, has_wallet=bool(wallet or operators.wallets))
    operators.check(tables, default_wallet=wallet is not None)
    data = top.expanded("data", "cutcard-data")
    with top.checking("data"):
        data = data if is_postgres(data) else str(top.resolve("data", data, base))
    return Config(
        data=data,
        listen=_address(top, "listen", "127.0.0.1:50051"),
        metrics=_address(top, "metrics", "127.0.0.1:9464", optional=True),
        http=_address(top, "http", "127.0.0.1:8080", optional=True),
        http_hosts=top.texts("http_hosts"),
        simulated=top.flag("simulated") or any(table.reader.kind == "emulated" for table in tables.values()),
        grace_ms=top.number("grace_ms", 250, 0, 2_000),
        signing_key=top.path("signing_key", base),
        sealing_key=top.path("sealing_key", base),
        checkpoint_file=top.path("checkpoint_file", base),
        witness_ms=top.number("witness_ms", 5_000, 20, 20_000),
        witnesses=parse_witnesses(top),
        archive=parse_archive(top, base),
        languages=_languages(top, base),
        security=security,
        currencies=currencies,
        wallet=wallet,
        operators=operators,
        node=_node(top.section("node", _NODE_KEYS)),
        tables=tables,
        written=written(top.values, tables.values()),
    )


def _address(section: Section, key: str, default: str, *, optional: bool = False) -> str:
    if optional and str(section.values.get(key)).strip().lower() in (OFF, "false"):
        return OFF
    if address := section.expanded(key, default):
        with section.checking(key):
            host_port(address)
    return address


def _languages(top: Section, base: Path) -> Languages:
    with top.checking("locales"):
        languages = Languages.find(top.path("locales", base))
        for language in languages.spoken:
            checking.check(language, language.own)
    return languages


def _security(section: Section, base: Path) -> Security:
    files = {key: section.path(key, base) for key in ("cert", "key", "client_ca", "peer_ca")}
    for key, path in files.items():
        if path and not (files["cert"] and files["key"]):
            section.refuse(key, "is for TLS, which needs both cert and key")
    return Security(
        tokens=section.flag("tokens"),
        insecure=section.flag("insecure"),
        calls_per_second=section.number("calls_per_second", 10_000, 1, 10_000_000),
        max_streams=section.number("max_streams", 2_500, 1, 100_000),
        **files,
    )


def _node(section: Section) -> NodeConfig:
    name = section.expanded("name", socket.gethostname()[:64])
    if len(name) > 64:
        section.refuse("name", "must be at most 64 characters")
    return NodeConfig(
        name, _address(section, "advertise", ""), section.number("lease_ms", 3_000, 500, 60_000)
    )


def _tables(
    top: Section,
    base: Path,
    wallet: WalletSettings | None,
    currencies: Mapping[str, int],
    *,
    has_wallet: bool,
) -> dict[str, TableConfig]:
    sections, defaults = top.section("tables"), top.section("defaults", TABLE_KEYS)
    if not 1 <= len(sections.values) <= MAX_TABLES:
        top.refuse("tables", f"must hold 1 to {MAX_TABLES:,} tables, each in a section such as [tables.bj1]")
    tables: dict[str, TableConfig] = {}
    ports: dict[tuple[str, str], str] = {}
    for table_id in sorted(sections.values):
        own = sections.section(table_id, TABLE_KEYS)
        table = tables[table_id] = parse_table(table_id, own, defaults, base, wallet=has_wallet)
        give_decimal_places(table.settings, currencies)
        if port := table.reader.port:
            other = ports.setdefault((table.node if table.reader.plugged_in else "", port.address), table_id)
            if other != table_id:
                own.refuse("reader", f"uses {port.address}, which is the reader of table {other}")
        if wallet:
            with own.checking("limits"):
                wallet.check_currencies(limits.currency for limits in table.settings.limits)
    return tables
