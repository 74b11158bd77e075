"""`cutcard audit rounds` and `cutcard audit show`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import islice
from pathlib import Path

import click

from cutcard import v1 as pb
from cutcard.api.access.views import Viewer
from cutcard.audit.names import player_in
from cutcard.audit.payments import later_records
from cutcard.audit.recall.round import recall
from cutcard.audit.recall.script import round_script
from cutcard.audit.records import readable
from cutcard.audit.rounds import Ended, find, read_round, readable_part, require_code, require_tables, search
from cutcard.audit.times import iso_time, local
from cutcard.cli.audit.options import (
    Span,
    data_option,
    json_option,
    operator_option,
    sealing_key_option,
    span_options,
    tell_left_out,
    zone_option,
)
from cutcard.cli.audit.source import bundle_argument, open_source
from cutcard.cli.terminal.output import count, counted, plain, progress, say, write_json, write_table
from cutcard.cli.terminal.payouts import tell_payouts
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Damaged, RoundEntry, Store
from cutcard.wording import fill
from cutcard.wording.amounts import priced


@click.command()
@bundle_argument
@data_option
@sealing_key_option
@span_options
@click.option("--player", default="", help="As the journal has it: a gateway's player is TOKEN-NAME:PLAYER.")
@click.option("--dealer", default="", help="The dealer who dealt it.")
@operator_option("Only this operator's players.")
@click.option("--shoe", default="", help="The shoe's id.")
@click.option("--irregularity", default="", metavar="CODE", help="Such as overdraw, or `any`.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**12),
    metavar="N",
    help="Only the newest N.  [default: 50 on a terminal, otherwise all]",
)
@json_option
def rounds(
    data: str,
    sealing_key: Path | None,
    span: Span,
    player: str,
    dealer: str,
    operator: str,
    shoe: str,
    irregularity: str,
    limit: int | None,
    as_json: bool,
) -> None:
    """Find the rounds that match every option given, newest first.

    A round's time is that of its end. FILE is a bundle, to read in place of the journal.

    \b
    Examples:
      cutcard audit rounds --player web:4711 --since 2026-03-01T18:00
      cutcard audit rounds --dealer maria --irregularity any
    """
    irregularity = irregularity.strip().lower()
    require_code(irregularity)
    if limit is None and sys.stdout.isatty() and not as_json:
        limit = 50
    query = replace(
        span.query, player=player, dealer=dealer, shoe=shoe.strip().lower(), irregularity=irregularity
    )
    damage: list[Damaged] = []
    sealed: list[RoundEntry] = []
    with (
        open_source(data, sealing_key) as store,
        progress("Searching", streaming=as_json) as advance,
    ):
        require_tables(store, span.tables)
        matches = counted(
            search(store, replace(query, operator=operator), damage.append, sealed.append), advance
        )
        if player:
            matches = (_with_own_positions(store, each, player) for each in matches)
        if operator:
            view = Viewer(operator=operator)
            matches = (replace(each, result=view.own_result(each.result)) for each in matches)
        shown = islice(matches, limit)
        if as_json:
            write_json({"rounds": ({"table": each.entry.table, **plain(each.result)} for each in shown)})
        else:
            headings = ("round", f"ended ({span.zone})", "dealer", "net by seat", "notes")
            lines = write_table(headings, (_line(each, player, span.zone) for each in shown))
            if next(matches, None):
                say("Older rounds match too: raise --limit, or narrow the search.", err=True)
            elif not (lines or damage or sealed):
                hint = " A gateway's player is written TOKEN-NAME:PLAYER." * bool(
                    player and ":" not in player
                )
                say(f"No round matches.{hint}", err=True)
    if sealed:
        tell_left_out(count(len(sealed), "round"))
    if damage:
        raise Damaged(f"{count(len(damage), 'round')} left out, first because {damage[0]}")


@click.command()
@click.argument("round_id", metavar="ROUND")
@bundle_argument
@data_option
@sealing_key_option
@click.option("--script", is_flag=True, help="Print it as a round script, for `cutcard play`.")
@click.option("--player", default="", help="Only this player's part in a crowd, as TOKEN-NAME:PLAYER.")
@operator_option("Only this operator's players.")
@zone_option
@json_option
def show(
    round_id: str,
    data: str,
    sealing_key: Path | None,
    script: bool,
    player: str,
    operator: str,
    zone: tzinfo,
    as_json: bool,
) -> None:
    """Tell one round step by step, with each payout's arithmetic.

    A crowd of more than 50 is given as totals: name a player for their story.
    Burned cards are shown once their shoe is retired. Exits 1 if the round does not verify.
    FILE is a bundle, to read in place of the journal.

    \b
    Examples:
      cutcard audit show t1-5f3a9c01-42
      cutcard audit show t1-5f3a9c01-42 --player web:4711
      cutcard audit show t1-5f3a9c01-42 --script | cutcard play -
    """
    if script and operator:
        raise click.UsageError("--script has every seat's bets, so it does not go with --operator")
    with open_source(data, sealing_key) as store:
        entry = find(store, round_id)
        player = player_in(store, entry, player)
        view = Viewer(prefixes=(), operator=operator) if operator else None
        told = recall(store, entry, view, player, replay_any=not player)
        played = {each.player for each in (*told.result.seats, *told.result.positions)}
        if player and player not in played:
            say(
                f"No stake of {player} counted in this round.",
                err=True,
            )
        check = told.check
        unsealed = readable_part(store, entry)
        last = max([entry.last_sequence, *later_records(store, unsealed)])
        if readable(store, entry.table, last) < last:
            tell_left_out("the wallet's latest answers")
        outcome = "FAILED" if unsealed == entry else "NOT VERIFIED"
        if script:
            written = round_script(store, read_round(store, entry), player)
            click.echo(json.dumps(written))
            # In a pipe to `cutcard play`, nobody would see it.
            if "note" in written:
                say(f"note: {written['note']}", err=True)
        elif as_json:
            write_json(plain(told))
        else:
            _tell(told, zone)
    if not check.verified:
        say(f"{outcome}: table {told.table}, record {check.sequence}: {check.problem}", err=script or as_json)
        sys.exit(1)


def _with_own_positions(store: Store, ended: Ended, player: str) -> Ended:
    if ended.result.crowd:
        ended.result.positions.extend(map(fill, positions_of(store, ended.entry, player)))
    return ended


def _line(ended: Ended, player: str, zone: tzinfo) -> Sequence[str]:
    result = ended.result
    seats = (seat for seat in result.seats if player in ("", seat.player))
    nets = "  ".join(f"{seat.seat}: {priced(seat.net, seat, '+')}" for seat in (*seats, *result.positions))
    crowd = sum(total.positions for total in result.crowd)
    notes = (
        ["void"] * result.void
        + [f"crowd of {crowd:,}"] * bool(crowd)
        + ["amended"] * bool(result.revision)
        + list(dict.fromkeys(result.irregularities))
    )
    return result.round, f"{local(result.ended_ms, zone):%F %T}", result.dealer, nets, " ".join(notes)


def _tell(told: pb.GetRoundResponse, zone: tzinfo) -> None:
    result = told.result
    say(f"Round {result.round} at table {told.table}, dealt by {result.dealer} from shoe {result.shoe}.")
    say(f"It ended at {local(result.ended_ms, zone):%F %T} ({zone}).")
    if (ran := told.software).code:
        say(f"Node {ran.node} ran cutcard {ran.version}: code {ran.code[:16]}, config {ran.config[:16]}.")
    say()
    day = local(result.ended_ms, zone).date()
    moments = [local(step.time_ms, zone) for step in told.steps]
    form = "%T.%f" if all(moment.date() == day for moment in moments) else "%F %T.%f"
    steps = (
        (s.sequence, moment.strftime(form)[:-3], s.text)
        for s, moment in zip(told.steps, moments, strict=True)
    )
    write_table((">record", "time", "what happened"), steps)
    if told.steps_left_out:
        say(f"{told.steps_left_out:,} steps are left out: refusals and reader noise first.")
    say()
    say("Payouts")
    tell_payouts(result, told.payments)
    if told.payments_left_out:
        say(f"{told.payments_left_out:,} payments are left out: those that are paid first.")
    say()
    if told.check.not_replayed:
        say(f"OK: it is signed by the journal's key {told.check.key}")
        say("A crowd this large is replayed, and its money checked, only without --player.")
    elif told.check.verified:
        say(f"OK: it replays, balances, and is signed by the journal's key {told.check.key}")
    for witness, time_ms in sorted(told.check.cosigned_ms.items()):
        say(f"The witness {witness} cosigned it at {iso_time(time_ms, zone)}.")
