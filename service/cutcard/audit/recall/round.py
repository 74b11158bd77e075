"""Recalls one round: its story, and whether it verifies. The work does not grow with the journal."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from cutcard import v1 as pb
from cutcard.audit.export.selection import plain_segment
from cutcard.audit.payments import later_records, payments_of
from cutcard.audit.recall.story import Story
from cutcard.audit.records import stored_row
from cutcard.audit.rounds import Ended, own_part, readable_part, round_in
from cutcard.audit.software.runs import runs
from cutcard.audit.verify.chain import trust_in
from cutcard.audit.verify.segment_check import check_alone
from cutcard.audit.view import View
from cutcard.journal.integrity.rows import parse
from cutcard.journal.integrity.tree import prove_round, verifiers
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Damaged, RoundEntry, Sealed, Store, StoreError
from cutcard.journal.witnessing.proofs import cosigned_times
from cutcard.wording import fill

MAX_PAYMENTS = 2000
MAX_OWN_POSITIONS = 500
MAX_CROWD_TOLD = 50
MAX_CROWD_REPLAYED = 500


def recall(
    store: Store, entry: RoundEntry, view: View | None = None, player: str = "", *, replay_any: bool = False
) -> pb.GetRoundResponse:
    """With `player`, it tells of the felt and of them. Otherwise a large crowd is given as totals.

    Replaying a round loads all its players, which takes seconds for thousands. So that needs `replay_any`.
    """
    amendments, entry = entry.amendments, readable_part(store, entry)
    # A round that does not verify is still shown as it is stored, beside what is wrong with it.
    ended = round_in(partial(stored_row, store), entry)
    retired = ended.original.cards_returned or store.shoe_retired_at(ended.original.shoe) is not None
    crowd = sum(total.positions for total in ended.original.crowd)
    everyone = not player and crowd <= MAX_CROWD_TOLD
    result = _with_positions(store, ended, view, player, everyone=everyone)
    told = {player} if player else {seat.player for seat in result.seats}
    story = Story(ended.original, lambda name: everyone or name in told, shoe_retired=retired, view=view)

    def read() -> Iterator[pb.Record]:
        rows = (stored_row(store, entry.table, sequence) for sequence in later_records(store, entry))
        later = (row for row in rows if not row.sealed)
        for row in chain(store.stored_rows(entry.table, entry.first_sequence, entry.last_sequence), later):
            with suppress(Damaged):
                story.take(record := parse(row))
                yield record

    def wanted(transfer: pb.Transfer) -> bool:
        return player in ("", transfer.player) and (view is None or view.owns(transfer))

    payments: list[pb.Payment] = []
    with suppress(Damaged):
        payments = payments_of(store, entry.round, read(), wanted)
    if not store.has_outbox:
        # The wallet may have taken them since, or in a record that the bundle lacks.
        payments = [payment for payment in payments if payment.state != pb.TRANSFER_STATE_OWED]
    listed = told | {position.player for position in result.positions}
    shown = [
        payment
        for payment in payments
        if everyone
        or payment.state != pb.TRANSFER_STATE_TAKEN
        or payment.transfers[0].transfer.player in listed
    ][:MAX_PAYMENTS]
    check = _check(store, ended, replay=replay_any or crowd <= MAX_CROWD_REPLAYED)
    if check.verified and amendments != entry.amendments:
        problem = "it amends this round, and is sealed: the result shown is out of date. Give --sealing-key"
        check = pb.RoundCheck(problem=problem, sequence=amendments[len(entry.amendments)])
    if check.verified:
        # Damage to the store log is for `verify` to name, and must not hide a sound round.
        with suppress(StoreError):
            check.cosigned_ms.update({key.name: at_ms for key, at_ms in cosigned_times(store, entry).items()})
    if view and check.problem:
        # The problem may quote any player's wager.
        check.problem = "it does not verify: ask the studio for the details"
    return pb.GetRoundResponse(
        table=entry.table,
        result=result,
        rules=ended.rules,
        steps=story.steps,
        steps_left_out=story.left_out,
        check=check,
        payments=map(view.payment, shown) if view else shown,
        payments_left_out=len(payments) - len(shown),
        shoe_retired=retired,
        software=None if view else _software(store, entry),
    )


def _software(store: Store, entry: RoundEntry) -> pb.SoftwareRun | None:
    # The start may be in an archive that is away, and that must not hide a recent round.
    with suppress(StoreError):
        for run in runs(store, entry.table, entry.last_sequence):
            return run.as_message()
    return None


def _with_positions(
    store: Store, ended: Ended, view: View | None, player: str, *, everyone: bool
) -> pb.RoundResult:
    result = pb.RoundResult()
    result.CopyFrom(ended.result)
    with suppress(Damaged):
        if view and not player:
            return own_part(store, ended, view, MAX_OWN_POSITIONS)
        if result.crowd and (player or everyone):
            result.positions.extend(positions_of(store, ended.entry, player))
    return fill(view.own_result(result) if view else result)


def _check(store: Store, ended: Ended, *, replay: bool) -> pb.RoundCheck:
    if store.verified_when_opened:
        return _as_signed(store, ended.entry, replayed=True)
    try:
        result = _replayed(store, ended.entry) if replay else _as_signed(store, ended.entry, replayed=False)
        if result.verified:
            prove_round(store, ended.entry)
            for sequence in store.outcomes(ended.entry.round):
                with suppress(Sealed):
                    store.row(ended.entry.table, sequence)
    except Damaged as damage:
        return pb.RoundCheck(problem=str(damage), sequence=damage.sequence)
    return result


def _as_signed(store: Store, entry: RoundEntry, *, replayed: bool) -> pb.RoundCheck:
    """What stands once the round has been proved."""
    note = stored_row(store, entry.table, entry.last_sequence).checkpoint
    key = next((str(key) for key in verifiers(store.keys()) if key.signed(note)), "")
    return pb.RoundCheck(verified=True, not_replayed=not replayed, checkpoint=note, key=key)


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
        check = check_alone(plain_segment(store, entry.table, first, last), trust)
        if fault := check.verdict.fault:
            result.verified, result.problem, result.sequence = False, fault.problem, fault.sequence
            break
        result.key = result.key or check.key
    return result
