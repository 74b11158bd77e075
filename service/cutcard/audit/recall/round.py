"""Recalls one round: its story, and whether it verifies. The work does not grow with the journal."""

from contextlib import suppress
from functools import partial
from itertools import chain

from cutcard import v1 as pb
from cutcard.audit.export.selection import plain_segment
from cutcard.audit.payments import later_records, payments_of
from cutcard.audit.recall.story import Story
from cutcard.audit.records import stored_row
from cutcard.audit.rounds import Ended, own_part, round_in
from cutcard.audit.verify.chain import trust_in
from cutcard.audit.verify.segment_check import SegmentCheck
from cutcard.audit.view import View
from cutcard.journal.integrity.rows import parse
from cutcard.journal.integrity.tree import prove_round
from cutcard.journal.store import Damaged, RoundEntry, Store

MAX_PAYMENTS = 2000
MAX_OWN_POSITIONS = 500


def recall(store: Store, entry: RoundEntry, view: View | None = None) -> pb.GetRoundResponse:
    # A round that does not verify is still shown as it is stored, beside what is wrong with it.
    ended = round_in(partial(stored_row, store), entry)
    retired = ended.original.cards_returned or store.shoe_retired_at(ended.original.shoe) is not None
    story = Story(ended.original, shoe_retired=retired, view=view)
    later = (stored_row(store, entry.table, sequence) for sequence in later_records(store, entry))
    records = []
    for row in chain(store.stored_rows(entry.table, entry.first_sequence, entry.last_sequence), later):
        with suppress(Damaged):
            records.append(parse(row))
            story.take(records[-1])
    payments: list[pb.Payment] = []
    with suppress(Damaged):
        payments = payments_of(store, entry.round, records, view.owns if view else lambda _: True)
    shown, check = payments[:MAX_PAYMENTS], _check(store, ended)
    if view and check.problem:
        # The problem may quote any player's wager.
        check.problem = "it does not verify: ask the studio for the details"
    return pb.GetRoundResponse(
        table=entry.table,
        result=own_part(store, ended, view, MAX_OWN_POSITIONS) if view else ended.result,
        rules=ended.rules,
        steps=story.steps,
        steps_left_out=story.left_out,
        check=check,
        payments=map(view.payment, shown) if view else shown,
        payments_left_out=len(payments) - len(shown),
        shoe_retired=retired,
    )


def _check(store: Store, ended: Ended) -> pb.RoundCheck:
    try:
        result = _replayed(store, ended.entry)
        if result.verified:
            prove_round(store, ended.entry)
            for sequence in store.outcomes(ended.entry.round):
                store.row(ended.entry.table, sequence)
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
