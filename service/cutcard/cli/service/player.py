"""`cutcard player`: one player's history, restrictions and personal details."""

import re
from contextlib import aclosing
from datetime import tzinfo

import click

from cutcard import v1 as pb
from cutcard.audit.times import local, parse_time
from cutcard.cli.audit.options import json_option, zone_option
from cutcard.cli.connection import Connection, ask, connection_options
from cutcard.cli.terminal.output import plain, say, write_json, write_table
from cutcard.cli.terminal.payouts import tell_payouts
from cutcard.client import Client
from cutcard.errors import CutcardError

_KEYS = ("min_bet", "max_bet", "min_side_bet", "max_side_bet")
_LIMIT = re.compile(rf"([a-z0-9]{{1,8}})\.({'|'.join(_KEYS)})=([0-9]{{1,15}})")


@click.group("player")
def command() -> None:
    """See a player's hands, block them, set their limits, or erase their details."""


@command.command()
@click.argument("player")
@connection_options
def erase(player: str, connection: Connection) -> None:
    """Erase PLAYER's name and wallet token. The journal keeps only the reference, and still verifies.

    With a supervisor's token, write the player as `cutcard audit` does: GATEWAY:PLAYER.

    \b
        cutcard player erase studio:p1042 --token-file supervisor.token
    """
    if not ask(connection, lambda client: client.erase_player(player)):
        cause = "they are erased already, or were never registered"
        if ":" not in player:
            cause += ". With a supervisor's token, write the player as GATEWAY:PLAYER"
        raise CutcardError(f"no details are stored for {player[:120]!r}: {cause}")
    say(f"The details of {player} are erased. Backups made before now still hold them.")


@command.command()
@click.argument("player")
@click.option("--table", default="", metavar="TABLE", help="Only this table.")
@click.option("--since", metavar="TIME", help="From this time on: 2026-03-01 or 2026-03-01T18:30.")
@click.option("--until", metavar="TIME", help="Up to this time, and not including it.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="Only the newest N.")
@zone_option
@json_option
@connection_options
def history(
    player: str,
    table: str,
    since: str | None,
    until: str | None,
    limit: int,
    zone: tzinfo,
    as_json: bool,
    connection: Connection,
) -> None:
    """Show PLAYER's rounds, newest first, with each payout's arithmetic and whether it has been paid.

    \b
        cutcard player history 1001 --token-file north-web.token
    """
    since_ms, until_ms = (None if text is None else parse_time(text, zone) for text in (since, until))

    async def fetch(client: Client) -> list[pb.PlayedRound]:
        found = []
        rounds = client.hand_history(
            player,
            table=table.strip().lower(),
            since_ms=since_ms,
            until_ms=until_ms,
            page_size=min(limit, 100),
        )
        async with aclosing(rounds):
            async for played in rounds:
                found.append(played)
                if len(found) == limit:
                    break
        return found

    found = ask(connection, fetch)
    if as_json:
        write_json({"rounds": map(plain, found)})
        return
    for played in found:
        result = played.result
        say(f"Round {result.round} at table {played.table}, {local(result.ended_ms, zone):%F %T} ({zone}).")
        if played.damage:
            say(f"It cannot be shown: {played.damage}")
        else:
            tell_payouts(result, played.payments)
        say()
    if not found:
        say("No round matches.", err=True)


@command.command()
@click.argument("player")
@connection_options
def block(player: str, connection: Connection) -> None:
    """Stop PLAYER from staking anything more, at once and in all the operator's gateways."""
    ask(connection, lambda client: client.block_player(player))
    say(f"{player} is blocked. A stake that is already down stays, and can be played out.")


@command.command()
@click.argument("player")
@connection_options
def unblock(player: str, connection: Connection) -> None:
    """Let a blocked PLAYER stake again."""
    ask(connection, lambda client: client.block_player(player, unblock=True))
    say(f"{player} is not blocked.")


@command.command()
@click.argument("player")
@click.argument("given", metavar="[CODE.KEY=AMOUNT]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Remove all the player's limits.")
@json_option
@connection_options
def limits(player: str, given: tuple[str, ...], clear: bool, as_json: bool, connection: Connection) -> None:
    """Show PLAYER's own limits and whether they are blocked, after replacing the limits with any given.

    The keys are min_bet, max_bet, min_side_bet and max_side_bet. Amounts are in the minor unit, as in the
    config file.

    \b
        cutcard player limits 1001 EUR.max_bet=2000 EUR.max_side_bet=500 --token-file north-web.token
    """
    if clear and given:
        raise click.UsageError("give limits or --clear, not both")
    wanted: dict[str, pb.Limits] = {}
    for word in given:
        if not (match := _LIMIT.fullmatch(word.strip().lower())):
            raise CutcardError(
                f"{word[:60]!r} is not a limit: write it as EUR.max_bet=2000, in the minor unit,"
                f" with one of {', '.join(_KEYS)}"
            )
        currency = match[1].upper()
        setattr(wanted.setdefault(currency, pb.Limits(currency=currency)), match[2], int(match[3]))

    async def call(client: Client) -> pb.GetPlayerRestrictionsResponse:
        if clear or wanted:
            await client.set_player_limits(player, list(wanted.values()))
        return await client.player_restrictions(player)

    now = ask(connection, call)
    if as_json:
        write_json(plain(now))
        return
    say(f"{player} is {'blocked' if now.blocked else 'not blocked'}.")
    rows = ((each.currency, *(getattr(each, key) or "-" for key in _KEYS)) for each in now.limits)
    if not write_table(("currency", *(f">{key}" for key in _KEYS)), rows):
        say("They have no limits of their own.")
