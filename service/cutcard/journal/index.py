"""What a record's events do to the round index and the outbox."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from google.protobuf.message import DecodeError

from cutcard import engines
from cutcard import v1 as pb

# The tag that every round has.
EVERY_ROUND = ""
ANY_IRREGULARITY = "any"
# PostgreSQL refuses an index entry of more than some 2,700 bytes, and that would fail a whole commit.
_MAX_KEY_CHARS = 400


class Kind(StrEnum):
    ROUND = "round"
    TAG = "tag"
    AMEND = "amend"
    RETIRE = "retire"
    OUTSIDE = "outside"
    JUMP = "jump"
    OUTCOME = "outcome"
    OWE = "owe"
    PARK = "park"
    DROP = "drop"
    # These two come from the sealer, and not from a record's events.
    SPAN = "span"
    PUBLISH = "publish"


class Change(NamedTuple):
    """One step of `schema.CHANGES`, which says what the fields mean for each kind. Its text is escaped."""

    kind: Kind
    name: str
    detail: str = ""
    number: int = 0
    data: bytes = b""


class IndexEntry(NamedTuple):
    """One line of the round index, and the record that it came from."""

    table: str
    sequence: int
    # 0 for the kinds that keep no time.
    time_ms: int
    change: Change


def escape(text: str) -> str:
    """The text as printable ASCII, which every database takes. Ordinary ids stay as they are."""
    return text.encode("unicode_escape").decode("ascii")


def unescape(text: str) -> str:
    return text.encode("ascii", "backslashreplace").decode("unicode_escape", "replace")


def lookup_key(text: str) -> str:
    """Text that is only ever compared, made safe and short."""
    key = escape(text)
    return key if len(key) <= _MAX_KEY_CHARS else "\\#" + sha256(key.encode()).hexdigest()


def tag(field: str, value: str) -> str:
    return f"{field}:{lookup_key(value)}"


def changes_of(record: pb.Record) -> list[Change]:
    changes: list[Change] = []
    reported: set[str] = set()
    for position, event in enumerate(record.events[:]):
        match event.WhichOneof("kind"):
            case "round_ended":
                changes += _round_changes(record, event.round_ended)
            case "transfer" if event.transfer.kind != pb.TRANSFER_KIND_DEBIT:
                transfer = event.transfer
                name, player = lookup_key(transfer.id), lookup_key(transfer.player)
                changes.append(Change(Kind.OWE, name, player, position, transfer.SerializeToString()))
            case "player_event" if event.player_event.HasField("settled"):
                # Tagged where it is paid, so that no one commit has all of a crowd's tags.
                told = event.player_event
                changes.append(Change(Kind.TAG, lookup_key(told.round), tag("player", told.player)))
            case "round_amended":
                changes.append(Change(Kind.AMEND, lookup_key(event.round_amended.after.round)))
            case "clock_jumped":
                changes.append(Change(Kind.JUMP, "", number=event.clock_jumped.from_ms))
            case "shoe_retired":
                changes.append(Change(Kind.RETIRE, lookup_key(event.shoe_retired.shoe)))
            case "transfer_parked":
                cause = escape(event.transfer_parked.cause or "refused")
                changes.append(Change(Kind.PARK, lookup_key(event.transfer_parked.transfer.id), cause))
            case "transfer_outcome":
                outcome = event.transfer_outcome
                reported.add(outcome.transfer.round)
                if outcome.state == pb.TRANSFER_STATE_TAKEN:
                    changes.append(Change(Kind.DROP, lookup_key(outcome.transfer.id)))
            case "ruling_made" if event.ruling_made.ruling.HasField("resolve_transfer"):
                ruling = event.ruling_made.ruling.resolve_transfer
                kinds = (Kind.DROP, Kind.OUTSIDE) if ruling.settled_outside else (Kind.PARK,)
                changes += (Change(kind, lookup_key(ruling.transfer)) for kind in kinds)
    if reported:
        changes += (Change(Kind.OUTCOME, lookup_key(round_id)) for round_id in sorted(reported))
    return changes


def changes_in(record: bytes) -> list[Change]:
    try:
        return changes_of(pb.Record.FromString(record))
    except (DecodeError, engines.NewerEngine):
        # The store keeps what it is given. Judging it is the audit's job.
        return []


# The values of each tag. An engine's `index_tags` say which of them its rounds have.
_TAGS: dict[str, Callable[[str, pb.RoundResult], Iterable[str]]] = {
    "table": lambda table, _: [table],
    "dealer": lambda _, result: [result.dealer],
    "shoe": lambda _, result: [result.shoe],
    "player": lambda _, result: [seat.player for seat in result.seats],
    "operator": lambda _, result: [
        *(seat.operator for seat in result.seats if seat.operator),
        *result.crowd_operators,
    ],
    "irregularity": lambda _, result: result.irregularities and [ANY_IRREGULARITY, *result.irregularities],
}


def _round_changes(record: pb.Record, result: pb.RoundResult) -> list[Change]:
    tags = {EVERY_ROUND}
    for field in engines.numbered(record.engine).index_tags:
        tags.update(tag(field, value) for value in _TAGS[field](record.table, result))
    name = lookup_key(result.round)
    return [
        Change(Kind.ROUND, name, number=result.first_sequence),
        *(Change(Kind.TAG, name, each) for each in sorted(tags)),
    ]
