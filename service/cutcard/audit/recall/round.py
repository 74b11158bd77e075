"""Recalls one round: its story, and whether it verifies. The work does not grow with the journal."""

from contextlib import suppress
from functools import partial
from itertools import chain

from cutcard import v1 as pb
from cutcard.audit.export.selection import plain_segment
from cutcard.audit.recall.story import Story
from cutcard.audit.records import stored_row
from cutcard.audit.rounds import Ended, round_in
from cutcard.audit.verify.chain import trust_in
from cutcard.audit.verify.segment_check import SegmentCheck
from cutcard.journal.integrity.rows import parse
from cutcard.journal.integrity.tree import prove_round
from cutcard.journal.store import Damaged, RoundEntry, Store


def recall(store: Store, entry: RoundEntry) -> pb.GetRoundResponse:
    # A round that does not verify is still shown as it is stored, beside what is wrong with it.
    ended = round_in(partial(stored_row, store), entry)
    retired = ended.original.cards_returned or store.shoe_retired_at(ended.original.shoe) is not None
    story = Story(ended.original, shoe_retired=retired)
    amendments = (stored_row(store, entry.table, sequence) for sequence in entry.amendments)
    for row in chain(store.stored_rows(entry.table, entry.first_sequence, entry.last_sequence), amendments):
        with suppress(Damaged):
            story.take(parse(row))
    return pb.GetRoundResponse(
        table=entry.table,
        result=ended.result,
        rules=ended.rules,
        steps=story.steps,
        steps_left_out=story.left_out,
        check=_check(store, ended),
        shoe_retired=retired,
    )


def _check(store: Store, ended: Ended) -> pb.RoundCheck:
    try:
        result = _replayed(store, ended.entry)
        if result.verified:
            prove_round(store, ended.entry)
    except Damaged as damage:
        return pb.RoundCheck(problem=str(damage), sequence=damage.sequence)
    return result


def _replayed(store: Store, entry: RoundEntry) -> pb.RoundCheck:
    trust = trust_in(store.info.id, store.keys())
    result = pb.RoundCheck(
        verified=True, checkpoint=stored_row(store, entry.table, entry.last_sequence).checkpoint
    )
    spans = [(entry.first_sequence, entry.last_sequence)]
    for sequence in entry.amendments:
        rest = store.last_snapshot(entry.table, sequence - 1)
        spans.append((rest.sequence if rest else 1, sequence))
    for first, last in spans:
        check = SegmentCheck(plain_segment(store, entry.table, first, last))
        if fault := check.verify(trust).fault:
            result.verified, result.problem, result.sequence = False, fault.problem, fault.sequence
            break
        result.key = result.key or check.key
    return result
