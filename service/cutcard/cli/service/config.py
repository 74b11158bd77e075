"""`cutcard config`: checks a config file without starting anything."""

from pathlib import Path

import click

from cutcard import v1 as pb
from cutcard.api.access.tls import load_material
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.cli.terminal.output import count, plain, say, write_json, write_table
from cutcard.config.operators import Operator
from cutcard.config.service import Config, TableConfig, load_config
from cutcard.journal.keys import read_key_file
from cutcard.journal.opening import describe
from cutcard.journal.sealing_key import read_keys
from cutcard.table import rules_from_proto, side_bets_taken


@click.group("config")
def command() -> None:
    """Check a config file."""


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--json", "as_json", is_flag=True, help="Print each table's settings, with the defaults filled in."
)
def check(file: Path, as_json: bool) -> None:
    """Check FILE, and the keys, certificates and card tables that it names.

    It opens no store and no port, so it is safe beside a running service. Exits 2 if the file is bad.

    \b
        cutcard config check /etc/cutcard/cutcard.toml && systemctl reload cutcard
    """
    config = load_config(file)
    config.check()
    load_material(config.security)
    # One that is missing is made at the first start.
    if config.signing_key and config.signing_key.exists():
        read_key_file(config.signing_key)
    if config.sealing_key and config.sealing_key.exists():
        read_keys(config.sealing_key)
    operators = {name: _operator(each) for name, each in config.operators.named.items()}
    if as_json:
        tables = {
            table.id: {
                "title": table.title,
                "node": table.node,
                "reader": _reader(table),
                **plain(table.settings),
                "side_bet_return_percent": _returns(table.settings),
            }
            for table in config.tables.values()
        }
        write_json(
            {**_service(config), "tables": tables, "operators": operators, "warnings": config.warnings}
        )
        return
    for name, value in _service(config).items():
        say(f"{name:<10}{value}")
    say()
    write_table(
        ("table", "title", "reader", ">decks", "bets, in minor units"),
        (
            (t.id, t.title, _reader(t), t.settings.rules.decks, _bets(t.settings))
            for t in config.tables.values()
        ),
    )
    say()
    if operators:
        write_table(
            (
                "operator",
                "gateways",
                "tables",
                "currencies",
                "own bets, in minor units",
                "gaming day",
                "wallet",
            ),
            ((name, *shown.values()) for name, shown in operators.items()),
        )
        say()
    returns = [
        (t.id, name, f"{r:.4f}%") for t in config.tables.values() for name, r in _returns(t.settings).items()
    ]
    if returns:
        write_table(("table", "side bet", ">exact return"), returns)
        say()
    for warning in config.warnings:
        say(f"warning: {warning}")
    say("The file is valid.")


def _service(config: Config) -> dict[str, str]:
    security, archive = config.security, config.archive
    guards = {"TLS": security.cert, "client certificates": security.client_ca, "tokens": security.tokens}
    return {
        "data": describe(config.data),
        "store": "simulated" if config.simulated else "live",
        "listen": config.listen,
        "metrics": config.metrics,
        "http": config.http,
        "security": ", ".join(name for name, used in guards.items() if used) or "none",
        "wallet": "on" if config.wallet or config.operators.wallets else "off",
        "sealing": "on" if config.sealing_key else "off",
        "witnesses": ", ".join(witness.name for witness in config.witnesses) or "none",
        "archive": f"{archive.place}, after {count(archive.after_days, 'day')}" if archive else "off",
    }


def _operator(operator: Operator) -> dict[str, str]:
    bets = (
        f"{own.currency} {own.min_bet or 'any'} to {own.max_bet or 'any'}"
        for own in operator.limits
        if own.min_bet or own.max_bet
    )
    return {
        "gateways": ", ".join(operator.gateways) or "none",
        "tables": ", ".join(operator.tables) or "all",
        "currencies": ", ".join(operator.currencies) or "all",
        "bets": ", ".join(bets) or "none",
        "gaming_day": f"{operator.gaming_day.starts:%H:%M} {operator.gaming_day.timezone}",
        # Not its address, which may hold a password.
        "wallet": operator.wallet.protocol if operator.wallet else "off",
    }


def _reader(table: TableConfig) -> str:
    reader = table.reader
    return f"{reader.protocol} on {reader.port.address}" if reader.port else reader.kind


def _bets(settings: pb.Settings) -> str:
    return ", ".join(f"{limits.currency} {limits.min_bet} to {limits.max_bet}" for limits in settings.limits)


def _returns(settings: pb.Settings) -> dict[str, float]:
    rules = rules_from_proto(settings.rules)
    return {bet.name: round(odds_of(bet, rules).return_percent, 4) for bet in side_bets_taken(settings)}
