"""A table with no stakes down, as a message and back."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.errors import CutcardError
from cutcard.table import between
from cutcard.table.box import Need
from cutcard.table.settings import rules_from_proto
from cutcard.table.shoe import Drawn, Shoe
from cutcard.table.state import Round, Seat, State, Timer, Wait

FORMAT = 1

# These have the same name and type in the state and in the message.
_PLAIN = (
    "lineage",
    "rounds_opened",
    "shoes_loaded",
    "status",
    "ruled_status",
    "retiring",
    "dealer",
    "burns_due",
    "first_sequence",
    "halt_sequence",
    "prompt",
    "notice",
    "notice_sequence",
    "overdue",
)


def take(state: State) -> pb.Snapshot:
    snapshot = pb.Snapshot(
        format=FORMAT,
        reader_stream=state.reader_position[0],
        reader_sequence=state.reader_position[1],
        settings=state.settings,
        latest_settings=None if state.latest_settings == state.settings else state.latest_settings,
        question=state.question[0].kind,
        question_seat=state.question[0].seat,
        question_hand=state.question[0].hand,
        question_progress=state.question[1],
        codes=state.codes,
        slips=state.slips,
        strays=state.strays,
        burned=[pb.Snapshot.Drawn(**drawn._asdict()) for drawn in state.burned],
        queue=[pb.Snapshot.Drawn(**drawn._asdict()) for drawn in state.queue],
        halt=state.halt,
        proposal=state.proposal,
        **{name: getattr(state, name) for name in _PLAIN},
    )
    for number, seat in sorted(state.seats.items()):
        snapshot.seats.add(seat=number, player=seat.player, active_ms=seat.active_ms, ready=seat.ready)
    if round := state.round:
        snapshot.round, snapshot.wagers_made = round.id, round.wagers_made
        if round.wager_prefix != round.id:
            snapshot.wager_prefix = round.wager_prefix
    if shoe := state.shoe:
        snapshot.shoe.CopyFrom(
            pb.Snapshot.Shoe(
                id=shoe.id,
                decks=shoe.decks,
                drawn=shoe.drawn,
                burned=shoe.burned,
                cut_card_out=shoe.cut_card_out,
                copies=bytes(shoe.copies.values()),
                unseen=bytes(shoe.unseen.values()),
            )
        )
    if timer := state.timer:
        snapshot.timer.CopyFrom(
            pb.Snapshot.Timer(
                id=timer.id,
                duration_ms=timer.duration_ms,
                deadline_ms=timer.deadline_ms,
                wait=timer.wait,
                mark=timer.mark,
            )
        )
    return snapshot


def restore(table: str, stored: pb.Snapshot) -> State:
    if stored.format != FORMAT:
        raise CutcardError(
            f"table {table} has a snapshot in format {stored.format}, and this version reads {FORMAT}: "
            "use the cutcard that wrote it, or a newer one"
        )
    # The state keeps parts of the message, so it needs one of its own.
    snapshot = pb.Snapshot()
    snapshot.CopyFrom(stored)
    state = State(
        table,
        reader_position=(snapshot.reader_stream, snapshot.reader_sequence),
        settings=snapshot.settings,
        rules=rules_from_proto(snapshot.settings.rules),
        latest_settings=snapshot.latest_settings
        if snapshot.HasField("latest_settings")
        else snapshot.settings,
        next_dealer=snapshot.dealer,
        seats={seat.seat: Seat(seat.player, seat.active_ms, seat.ready) for seat in snapshot.seats},
        codes=list(snapshot.codes),
        strays=list(snapshot.strays),
        queue=[_drawn(drawn) for drawn in snapshot.queue],
        halt=snapshot.halt if snapshot.HasField("halt") else None,
        proposal=snapshot.proposal if snapshot.HasField("proposal") else None,
        question=(
            Need(snapshot.question, snapshot.question_seat, snapshot.question_hand),
            snapshot.question_progress,
        ),
        **{name: getattr(snapshot, name) for name in _PLAIN},
    )
    state.slips.extend(snapshot.slips)
    state.burned.extend(_drawn(drawn) for drawn in snapshot.burned)
    if snapshot.round:
        state.round = Round(snapshot.round, snapshot.wager_prefix or snapshot.round, snapshot.wagers_made)
    if snapshot.HasField("shoe"):
        shoe = snapshot.shoe
        copies, unseen = (dict(zip(DECK, counts, strict=True)) for counts in (shoe.copies, shoe.unseen))
        state.shoe = Shoe(shoe.id, shoe.decks, shoe.drawn, shoe.burned, shoe.cut_card_out, copies, unseen)
    if snapshot.HasField("timer"):
        timer = snapshot.timer
        state.timer = Timer(timer.id, timer.duration_ms, timer.deadline_ms, Wait(timer.wait), timer.mark)
    between.plan_settings(state)
    return state


def _drawn(drawn: pb.Snapshot.Drawn) -> Drawn:
    return Drawn(drawn.read, drawn.card, drawn.time_ms, drawn.keyed)
