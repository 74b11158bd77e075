"""An operator's export: its own part in some rounds, signed by the studio. docs/isolation.md has the format.

A record's hash covers the players of several operators, so none of them can be given the records.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from hashlib import sha256

from google.protobuf.json_format import MessageToDict

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Header
from cutcard.audit.payments import payments_of, round_records
from cutcard.audit.rounds import is_void, own_part, read_round
from cutcard.audit.view import View
from cutcard.journal.integrity.tree import prove_round
from cutcard.journal.store import RoundEntry, Store
from cutcard.journal.tlog.notes import Signer, sign_note

FORMAT = "cutcard-statement"
VERSION = 1
# It keeps a line well under the longest that a reader takes.
MAX_IN_A_LINE = 500


def signed_text(checksum: str) -> str:
    """It has two lines, so it can pass for neither a checkpoint nor a handover, which the same key signs."""
    return f"cutcard statement v{VERSION}\n{checksum}\n"


def write_statement(
    write: Callable[[bytes], object],
    store: Store,
    signer: Signer,
    header: Header,
    operator: str,
    view: View,
    entries: Iterable[RoundEntry],
) -> int:
    """Gives the number of rounds. Raises Damaged, and signs nothing, if one is not as it was journaled."""
    checksum, rounds = sha256(), 0

    def put(fields: dict[str, object]) -> None:
        line = json.dumps(fields, separators=(",", ":")).encode() + b"\n"
        checksum.update(line)
        write(line)

    put({"format": FORMAT, "version": VERSION, "operator": operator, **asdict(header)})
    for entry in entries:
        for part in _parts(_stated(store, entry, view)):
            put(MessageToDict(part, preserving_proto_field_name=True))
        rounds += 1
    put({"signature": sign_note(signed_text(checksum.hexdigest()), signer)})
    return rounds


def _parts(stated: pb.StatedRound) -> Iterator[pb.StatedRound]:
    """A round with a crowd goes on in more lines, which have its further positions and payments."""
    positions, payments = stated.result.positions[:], stated.payments[:]
    del stated.result.positions[MAX_IN_A_LINE:], stated.payments[MAX_IN_A_LINE:]
    yield stated
    for start in range(MAX_IN_A_LINE, max(len(positions), len(payments)), MAX_IN_A_LINE):
        some = slice(start, start + MAX_IN_A_LINE)
        result = pb.RoundResult(round=stated.result.round, positions=positions[some])
        yield pb.StatedRound(table=stated.table, result=result, payments=payments[some])


def _stated(store: Store, entry: RoundEntry, view: View) -> pb.StatedRound:
    prove_round(store, entry)
    ended = read_round(store, entry)
    stated = pb.StatedRound(
        table=entry.table,
        result=own_part(store, ended, view),
        rules=ended.rules,
        felt=[pb.SeatHands(seat=s.seat, hands=s.hands, void=is_void(s)) for s in ended.original.seats],
        payments=map(view.payment, payments_of(store, entry.round, round_records(store, entry), view.owns)),
        checkpoint=store.row(entry.table, max(entry.amendments, default=entry.last_sequence)).checkpoint,
    )
    for hand in (hand for seat in stated.felt for hand in seat.hands):
        hand.stake = hand.free_stake = 0
    return stated
