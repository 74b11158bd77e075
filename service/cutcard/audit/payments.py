"""Says what became of the wins and rollbacks of one round, wager by wager."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from cutcard import v1 as pb
from cutcard.journal.integrity.rows import parse
from cutcard.journal.positions import amendment_records
from cutcard.journal.store import Damaged, RoundEntry, Store
from cutcard.phrases.encoding import encode
from cutcard.wording import fill
from cutcard.wording.parked import why_parked

_PAYING = (pb.TRANSFER_KIND_WIN, pb.TRANSFER_KIND_ROLLBACK)
_WORST_FIRST = (
    pb.TRANSFER_STATE_PARKED,
    pb.TRANSFER_STATE_OWED,
    pb.TRANSFER_STATE_SETTLED_OUTSIDE,
    pb.TRANSFER_STATE_TAKEN,
)


def later_records(store: Store, entry: RoundEntry) -> list[int]:
    """Those after the round's end that amend it, or that say what became of its transfers."""
    outcomes = (sequence for sequence in store.outcomes(entry.round) if sequence > entry.last_sequence)
    amending = set(entry.amendments)
    for last in entry.amendments:
        # Whoever reads that record is told of the damage.
        with suppress(Damaged):
            amending.update(amendment_records(store, entry.table, last))
    return sorted({*amending, *outcomes})


def round_records(store: Store, entry: RoundEntry) -> Iterator[pb.Record]:
    yield from map(parse, store.rows(entry.table, entry.first_sequence, entry.last_sequence))
    yield from (parse(store.row(entry.table, sequence)) for sequence in later_records(store, entry))


def payments_of(
    store: Store, round_id: str, records: Iterable[pb.Record], wanted: Callable[[pb.Transfer], bool]
) -> list[pb.Payment]:
    """Those that are not yet paid come first. `records` are the round's, the later ones too."""
    outcomes: dict[str, pb.TransferOutcome] = {}
    for event in (event for record in records for event in record.events):
        if (transfer := event.transfer).round == round_id and transfer.kind in _PAYING and wanted(transfer):
            outcomes[transfer.id] = pb.TransferOutcome(transfer=transfer, state=pb.TRANSFER_STATE_OWED)
        elif outcome := outcomes.get(event.transfer_outcome.transfer.id):
            news = event.transfer_outcome
            outcome.state, outcome.cause = news.state, news.cause
            outcome.shortfall = news.shortfall or outcome.shortfall
    by_wager: defaultdict[str, list[pb.TransferOutcome]] = defaultdict(list)
    for outcome in outcomes.values():
        if outcome.state == pb.TRANSFER_STATE_OWED:
            _ask_outbox(store, outcome)
        if outcome.state == pb.TRANSFER_STATE_PARKED:
            outcome.text_phrase.CopyFrom(encode(why_parked(outcome.cause)))
            fill(outcome)
        # A transfer refers to its wager, or to the win that it undoes.
        undone = outcomes.get(outcome.transfer.reference, outcome)
        by_wager[undone.transfer.reference].append(outcome)
    payments = (
        pb.Payment(
            wager=wager, state=min((each.state for each in own), key=_WORST_FIRST.index), transfers=own
        )
        for wager, own in by_wager.items()
    )
    return sorted(payments, key=lambda payment: _WORST_FIRST.index(payment.state))


def _ask_outbox(store: Store, outcome: pb.TransferOutcome) -> None:
    """Engine 1 journals no outcomes: a transfer simply leaves the outbox."""
    if item := store.outbox_item(outcome.transfer.id):
        if item.parked:
            outcome.state, outcome.cause = pb.TRANSFER_STATE_PARKED, item.parked
    elif store.was_settled_outside(outcome.transfer.id):
        outcome.state = pb.TRANSFER_STATE_SETTLED_OUTSIDE
    else:
        outcome.state = pb.TRANSFER_STATE_TAKEN
