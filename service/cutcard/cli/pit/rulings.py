"""The rulings of `cutcard table`. Each is previewed, confirmed, and made on the halt that was previewed."""

import functools
import getpass
import json
import sys
from collections.abc import Callable
from typing import Any

import click

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import parse_card
from cutcard.cli.connection import Connection, ask, connection_options
from cutcard.cli.terminal.output import plain
from cutcard.client import Client, Unavailable
from cutcard.errors import CutcardError
from cutcard.text import printable
from cutcard.wording.narration import narrate

RULINGS: list[click.Command] = []

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one line for each item.")

_NUMBER = click.IntRange(0, 2**63 - 1)
_SEAT = click.IntRange(1, 7)
_SIMPLE = pb.Ruling.Simple()
_halt_option = click.option(
    "--halt",
    type=_NUMBER,
    metavar="ID",
    help="The halt that you saw in `show`. Default: the one there is now.",
)
_MOST_PLAYERS_LISTED = 10
_player_option = click.option("--player", default="", help="Only this player, as TOKEN-NAME:PLAYER.")
_path_option = click.option(
    "--path",
    metavar="LETTERS",
    callback=lambda _context, _option, path: path and path.strip().upper().removeprefix("-"),
    help="At a common table, only those on this path, as `show` names it.",
)
_OPTIONS = (
    click.option("--reason", required=True, help="Why. It is journaled."),
    click.option(
        "--by", metavar="NAME", help="Who rules. Default: your login name. A token's name overrides it."
    ),
    click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation."),
    click.option("--dry-run", is_flag=True, help="Only show the effect."),
    json_option,
    connection_options,
)


def ruling(name: str, *, on_halt: bool = False) -> Callable[[Callable[..., pb.Ruling]], None]:
    """Makes a command of a function from its own arguments to a ruling."""

    def register(describe: Callable[..., pb.Ruling]) -> None:
        @functools.wraps(describe)
        def run(
            connection: Connection,
            table: str,
            reason: str,
            by: str | None,
            yes: bool,
            dry_run: bool,
            as_json: bool,
            halt: int | None = None,
            **own: Any,
        ) -> None:
            made = describe(**own)
            made.reason, made.supervisor = reason, by or login_name()
            _make(connection, table, made, halt, yes=yes, dry_run=dry_run, as_json=as_json)

        decorated: Callable[..., None] = run
        if on_halt:
            decorated = _halt_option(decorated)
        RULINGS.append(click.command(name)(click.argument("table")(ruling_options(decorated))))

    return register


def ruling_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


def _make(
    connection: Connection,
    table: str,
    made: pb.Ruling,
    halt: int | None,
    *,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    state = ask(connection, lambda client: client.table(table))
    # Only a halted table stands still, and a ruling on its round must not land on the next one.
    round_id = state.round if state.HasField("halt") else ""
    halt = state.halt.id if halt is None else halt

    async def preview(client: Client) -> pb.RulingEffect:
        return await client.preview_ruling(table, made, round=round_id, halt=halt)

    async def rule(client: Client) -> pb.Update:
        if not yes and await preview(client) != effect:
            raise CutcardError(
                "the table changed while you were deciding, and nothing was done: run it again"
            )
        try:
            return await client.rule(table, made, round=round_id, halt=halt)
        except Unavailable as error:
            raise CutcardError(f"{error}. The ruling may have been made: look before you repeat it") from None

    effect = ask(connection, preview)
    if not (as_json and (yes or dry_run)):
        for line in [*(f"Halted: {cause.text}" for cause in state.halt.causes), *effect.lines]:
            click.echo(printable(line), err=as_json)
        if effect.needs_second_supervisor:
            click.echo("None of this happens until a second supervisor approves it.", err=as_json)
    if dry_run:
        if as_json:
            click.echo(json.dumps({"effect": plain(effect)}))
        return
    if not yes:
        confirm(
            "Propose this to a second supervisor?" if effect.needs_second_supervisor else "Make this ruling?"
        )
    update = ask(connection, rule)
    if as_json:
        click.echo(json.dumps({"effect": plain(effect), "update": plain(update)}))
    else:
        print_events(table, update, effect)
    if made.HasField("approve") and not any(event.HasField("ruling_made") for event in update.events):
        raise CutcardError("your card is not the one that was proposed, so the ruling was not made")


def print_events(table: str, update: pb.Update, shown: pb.RulingEffect) -> None:
    # The effect has summed up a crowd, and the answer may hold only the first of its players.
    is_crowd = sum(event.HasField("player_event") for event in update.events) > _MOST_PLAYERS_LISTED
    for event in update.events:
        if is_crowd and event.WhichOneof("kind") in ("player_event", "transfer"):
            continue
        if event.HasField("ruling_made") and event.ruling_made.effect == shown:
            event.ruling_made.ClearField("effect")
        if event.HasField("ruling_proposed"):
            proposed = event.ruling_proposed
            card = " --card CARD" * (proposed.ruling.WhichOneof("kind") in ("key_card", "insert_card"))
            approve = f"cutcard table approve {table} {proposed.id}{card} --reason TEXT"
            click.echo(f"A second supervisor must run: {approve}")
        elif line := narrate(event):
            click.echo(f"{table}  {line}")


def confirm(question: str) -> None:
    try:
        click.confirm(question, abort=True, err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise CutcardError(
            "the ruling was not confirmed, and nothing was done: a script must pass --yes"
        ) from None


@ruling("halt")
def _halt() -> pb.Ruling:
    """Halt a table: its timers stop and its reads are queued."""
    return pb.Ruling(halt=_SIMPLE)


@ruling("resume", on_halt=True)
@click.option("--deal", type=_NUMBER, multiple=True, metavar="READ", help="Deal this queued read.")
@click.option("--burn", type=_NUMBER, multiple=True, metavar="READ", help="Burn it.")
@click.option(
    "--strike", type=_NUMBER, multiple=True, metavar="READ", help="Strike it: no card left the shoe."
)
def _resume(deal: tuple[int, ...], burn: tuple[int, ...], strike: tuple[int, ...]) -> pb.Ruling:
    """End a halt, saying what becomes of each queued read."""
    reads: dict[int, pb.Fate.ValueType] = {}
    for fate, named in ((pb.FATE_DEAL, deal), (pb.FATE_BURN, burn), (pb.FATE_STRIKE, strike)):
        for read in named:
            if reads.setdefault(read, fate) != fate:
                raise CutcardError(f"read {read} is given two fates: name it once")
    return pb.Ruling(resume=pb.Ruling.Resume(reads=reads))


@ruling("key-card", on_halt=True)
@click.argument("card")
def _key_card(card: str) -> pb.Ruling:
    """Key in a CARD, such as Td, that the reader could not read."""
    return pb.Ruling(key_card=pb.Ruling.KeyCard(card=parse_card(card)))


@ruling("correct-card", on_halt=True)
@click.argument("read", type=_NUMBER)
@click.argument("card")
def _correct_card(read: int, card: str) -> pb.Ruling:
    """Say that the card of READ was really CARD."""
    return pb.Ruling(correct_card=pb.Ruling.CorrectCard(read=read, card=parse_card(card)))


@ruling("insert-card", on_halt=True)
@click.argument("before_read", type=_NUMBER)
@click.argument("card")
def _insert_card(before_read: int, card: str) -> pb.Ruling:
    """Add a CARD that the reader missed just before a read."""
    return pb.Ruling(insert_card=pb.Ruling.InsertCard(before_read=before_read, card=parse_card(card)))


@ruling("strike-card", on_halt=True)
@click.argument("read", type=_NUMBER)
def _strike_card(read: int) -> pb.Ruling:
    """Remove a READ for which no card left the shoe."""
    return pb.Ruling(strike_card=pb.Ruling.StrikeCard(read=read))


@ruling("void-seat", on_halt=True)
@click.argument("seat", type=_SEAT, required=False)
@_player_option
@_path_option
def _void_seat(seat: int | None, player: str, path: str | None) -> pb.Ruling:
    """Take a SEAT and the bets behind it out of a halted round; their stakes go back.

    At a common table give --player or --path, and no SEAT.
    """
    if seat is None and not player and path is None:
        raise click.UsageError("give a SEAT, or at a common table --player or --path")
    return pb.Ruling(void_seat=pb.Ruling.VoidSeat(seat=seat or 0, player=player, path=path))


@ruling("free-seat")
@click.argument("seat", type=_SEAT)
def _free_seat(seat: int) -> pb.Ruling:
    """Make the player leave a SEAT; a dealt hand is played out."""
    return pb.Ruling(free_seat=pb.Ruling.FreeSeat(seat=seat))


@ruling("void-round", on_halt=True)
def _void_round() -> pb.Ruling:
    """Void a halted round; every stake goes back."""
    return pb.Ruling(void_round=_SIMPLE)


@ruling("void-settled")
@click.argument("round_id", metavar="ROUND")
@click.option("--seat", type=_SEAT, help="Only this seat and the bets behind it.")
@_player_option
@_path_option
def _void_settled(round_id: str, seat: int | None, player: str, path: str | None) -> pb.Ruling:
    """Undo a settled ROUND's payouts and return its stakes."""
    return pb.Ruling(
        void_settled=pb.Ruling.VoidSettled(round=round_id, seat=seat or 0, player=player, path=path)
    )


@ruling("adjust")
@click.argument("round_id", metavar="ROUND")
@click.argument("wager")
@click.argument("payout", type=_NUMBER)
@click.option("--player", default="", help="Whose wager it is. In a crowd it saves a search.")
def _adjust(round_id: str, wager: str, payout: int, player: str) -> pb.Ruling:
    """Set what one WAGER of a settled ROUND pays.

    PAYOUT is all that should have come back, the stake included, in minor units: 2500 is 25.00 EUR.
    """
    return pb.Ruling(adjust=pb.Ruling.Adjust(round=round_id, wager=wager, payout=payout, player=player))


@ruling("adjust-hand")
@click.argument("round_id", metavar="ROUND")
@click.argument("percent", type=click.IntRange(0, 1000))
@click.option("--seat", type=_SEAT, help="Needed unless the table is a common one.")
@click.option("--hand", type=click.IntRange(1, 99), default=1, metavar="N", help="After a split. Default: 1.")
@_path_option
def _adjust_hand(round_id: str, percent: int, seat: int | None, hand: int, path: str | None) -> pb.Ruling:
    """Set what everyone on one hand of a settled ROUND is paid.

    PERCENT of each stake comes back: 200 for a win, 100 for a push, 0 for a loss.
    """
    return pb.Ruling(
        adjust_hand=pb.Ruling.AdjustHand(
            round=round_id, seat=seat or 0, hand=hand, path=path, percent=percent
        )
    )


@ruling("approve")
@click.argument("proposal", type=_NUMBER)
@click.option("--card", help="For a card that is keyed in or inserted: the card as you see it.")
def _approve(proposal: int, card: str | None) -> pb.Ruling:
    """Confirm another supervisor's PROPOSAL."""
    return pb.Ruling(approve=pb.Ruling.Approve(proposal=proposal, card=parse_card(card) if card else ""))


@ruling("reject")
@click.argument("proposal", type=_NUMBER)
def _reject(proposal: int) -> pb.Ruling:
    """Turn down another supervisor's PROPOSAL."""
    return pb.Ruling(reject=pb.Ruling.Dismiss(proposal=proposal))


@ruling("withdraw")
@click.argument("proposal", type=_NUMBER)
def _withdraw(proposal: int) -> pb.Ruling:
    """Take back your own PROPOSAL."""
    return pb.Ruling(withdraw=pb.Ruling.Dismiss(proposal=proposal))


@ruling("pause")
def _pause() -> pb.Ruling:
    """Open no round after this one. Players keep their seats."""
    return pb.Ruling(pause=_SIMPLE)


@ruling("close")
def _close() -> pb.Ruling:
    """Close after this round: free the seats and retire the shoe."""
    return pb.Ruling(close=_SIMPLE)


@ruling("open")
def _open() -> pb.Ruling:
    """Open a paused or closed table."""
    return pb.Ruling(open=_SIMPLE)


@ruling("resolve")
@click.argument("transfer")
@click.option("--settled-outside", is_flag=True, help="It was settled by other means: do not send it again.")
def _resolve(transfer: str, settled_outside: bool) -> pb.Ruling:
    """Send a parked or held TRANSFER to the wallet, or write it off."""
    return pb.Ruling(
        resolve_transfer=pb.Ruling.ResolveTransfer(transfer=transfer, settled_outside=settled_outside)
    )
