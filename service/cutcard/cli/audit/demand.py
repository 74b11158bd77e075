"""The options that name public keys, and that demand witnesses' cosignatures."""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from cutcard.audit.times import parse_time
from cutcard.audit.verify.demand import DEFAULT_WITHIN_S, Demand
from cutcard.clock import now_ms
from cutcard.errors import CutcardError
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.notes import NoteError, PublicKey
from cutcard.journal.witnessing.entries import ORIGIN
from cutcard.text import read_text

K = TypeVar("K", bound=PublicKey)
_Command = Callable[..., None]

_MAX_KEY_FILE_BYTES = 1 << 20
_MAX_WITNESSES = 100


def keys_in(kind: type[K], option: str, values: Iterable[str]) -> list[K]:
    """Each value is a key, or a file of them. An error never quotes one, which may be a private key."""
    keys: list[K] = []
    for given in values:
        is_file = os.path.exists(given)
        text = read_text(Path(given), _MAX_KEY_FILE_BYTES) if is_file else given
        try:
            keys += (kind.parse(text if "PRIVATE+KEY" in text else word) for word in text.split() or [""])
        except NoteError as error:
            raise CutcardError(
                f"{option} {given}: {error}" if is_file else f"{option} names no file, and {error}"
            ) from None
    return list(dict.fromkeys(keys))


def witness_option(help: str) -> Callable[[_Command], _Command]:
    def parse(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[WitnessKey]:
        if len(keys := keys_in(WitnessKey, "--witness", values)) > _MAX_WITNESSES:
            raise click.BadParameter(f"give at most {_MAX_WITNESSES} witnesses")
        return keys

    return click.option(
        "--witness",
        "witnesses",
        multiple=True,
        metavar="KEY|FILE",
        callback=parse,
        help=f"{help} May be repeated.",
    )


def demand_options(command: _Command) -> _Command:
    """Adds --witness and the options that go with it, and passes them on as `demand`."""

    @witness_option("The public key of a witness that must have cosigned the records.")
    @click.option(
        "--origin",
        "origins",
        multiple=True,
        metavar="ORIGIN",
        help="The store log's origin, as the witness knows it. Give one more for each restore.",
    )
    @click.option(
        "--within",
        type=click.IntRange(1, 10**10),
        metavar="SECONDS",
        help=f"How soon a record must have been cosigned.  [default: {DEFAULT_WITHIN_S}]",
    )
    @click.option(
        "--as-of", metavar="TIME", help="When the backup was made, or the service stopped.  [default: now]"
    )
    @click.option(
        "--accept-gap",
        "gaps",
        multiple=True,
        metavar="[TIME]..TIME",
        help="It is known why nothing was cosigned in this span. May be repeated.",
    )
    @functools.wraps(command)
    def with_demand(
        witnesses: list[WitnessKey],
        origins: tuple[str, ...],
        within: int | None,
        as_of: str | None,
        gaps: tuple[str, ...],
        **rest: Any,
    ) -> None:
        demand = None
        if witnesses and origins:
            demand = Demand(
                tuple(witnesses),
                frozenset(map(_origin, origins)),
                (within or DEFAULT_WITHIN_S) * 1000,
                now_ms() if as_of is None else parse_time(as_of),
                tuple(map(_gap, gaps)),
            )
        elif witnesses:
            raise click.UsageError(
                "--witness needs --origin: a witness cosigns many logs, and a rewrite may be one"
            )
        elif origins or within or as_of is not None or gaps:
            raise click.UsageError("--origin, --within, --as-of and --accept-gap need --witness")
        command(demand=demand, **rest)

    return with_demand


def _origin(written: str) -> str:
    if not ORIGIN.fullmatch(origin := written.strip().lower()):
        raise CutcardError(
            f"--origin {written[:100]!r} is not the origin of a store log, which reads cutcard/STORE/LINEAGE"
        )
    return origin


def _gap(written: str) -> tuple[int, int]:
    since, dots, until = written.partition("..")
    if not dots:
        raise CutcardError("--accept-gap is a span, as in 2026-03-01T18:30..2026-03-01T19:10 or ..2026-03-01")
    since_ms, until_ms = parse_time(since) if since.strip() else 0, parse_time(until)
    if until_ms <= since_ms:
        raise CutcardError(f"--accept-gap {written[:100]} must end after it starts")
    return since_ms, until_ms
