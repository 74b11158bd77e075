"""The table as its callers see it: an input goes in, and events come out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from cutcard import v1 as pb
from cutcard.table import (
    acts,
    betting,
    between,
    debits,
    early,
    flow,
    offers,
    prompts,
    reads,
    rulings,
    seats,
    snapshots,
    timers,
    turns,
    view,
    wagers,
)
from cutcard.table.refusal import MAX_NAME, Refusal
from cutcard.table.state import State, Timer

# Each is keyed by a field's name, and takes that field's message.
_INPUTS: dict[str, Callable[[State, Any], None]] = {
    "read": reads.receive,
    "timeout": timers.fire,
    "wallet_answer": debits.answered,
    "start": between.start,
    "configure": between.configure,
    "retire": lambda state, _: between.aim_for(state, state.ruled_status, retiring=True),
    "transfer_parked": lambda state, parked: state.events.append(pb.Event(transfer_parked=parked)),
}
_COMMANDS: dict[str, Callable[[State, Any], None]] = {
    "take_seat": seats.take,
    "leave_seat": seats.leave,
    "place_bet": betting.place,
    "cancel_bet": betting.cancel,
    "ready": betting.ready,
    "answer_offer": offers.answer,
    "decide": turns.decide,
    "act": acts.act,
    "change_shoe": between.change_shoe,
    "sign_in": between.sign_in,
    "sign_out": between.sign_out,
}


class Table:
    """The messages that it returns are shared with it: read them, and copy one before changing it."""

    __slots__ = ("_due", "_outline", "_state")

    def __init__(self, table_id: str) -> None:
        self._state = State(table_id)
        self._due = pb.Due(kind=pb.DUE_KIND_NOTHING)
        self._outline: tuple[object, ...] = ()

    @classmethod
    def restore(cls, table_id: str, snapshot: pb.Snapshot) -> Self:
        """Raises CutcardError for a snapshot from a newer version."""
        table = cls(table_id)
        table._state = snapshots.restore(table_id, snapshot)
        table._outline = prompts.outline(table._state)
        prompts.fill(table._due, table._state)
        return table

    def apply(self, input: pb.Input) -> list[pb.Event]:
        state = self._state
        state.sequence, state.now_ms = input.sequence, input.time_ms
        events = state.events = []
        try:
            self._dispatch(input)
        except Refusal as refusal:
            return [_refused(input.command, refusal)]
        flow.proceed(state)
        prompts.ask(state)
        if state.transfers:
            wagers.mark_last_transfers(state)
        outline = prompts.outline(state)
        if outline != self._outline:
            self._outline, self._due = outline, state.emit().due
            prompts.fill(self._due, state)
        return events

    def _dispatch(self, input: pb.Input) -> None:
        state, kind = self._state, input.WhichOneof("kind")
        if state.latest_settings is None and kind != "start":
            raise Refusal(pb.REASON_UNAVAILABLE, "the table has not started")
        if kind and kind in _INPUTS:
            _INPUTS[kind](state, getattr(input, kind))
            return
        command = input.command
        name = command.WhichOneof("kind")
        if name == "rule":
            rulings.rule(state, input)
        elif name and name in _COMMANDS:
            _COMMANDS[name](state, getattr(command, name))
        else:
            raise Refusal(pb.REASON_BAD_REQUEST, f"a command must be one of {', '.join(_COMMANDS)}, rule")

    def preview(self, input: pb.Input) -> pb.RulingEffect | pb.Refusal:
        """What a `rule` command would do, or why it would be refused."""
        # A keyed card is named by the input in hand, and 0 names no card on the felt.
        state = replace(self._state, sequence=0)
        try:
            return rulings.preview(state, input)
        except Refusal as refusal:
            return refusal.message

    def is_early(self, input: pb.Input) -> bool:
        """The input would be a slip now, but another that is still on its way could make it right."""
        return early.is_early(self._state, input)

    def snapshot(self) -> pb.Snapshot | None:
        """None while stakes are down."""
        state = self._state
        return None if state.has_stakes or state.latest_settings is None else snapshots.take(state)

    def state(self) -> pb.TableState:
        return view.table_state(self._state, self._due)

    def pending_debits(self) -> list[pb.Transfer]:
        round = self._state.round
        return [wagers.debit(round.id, wager) for wager in round.pending.values()] if round else []

    @property
    def due(self) -> pb.Due:
        return self._due

    @property
    def timer(self) -> Timer | None:
        return self._state.timer

    @property
    def reader_position(self) -> tuple[str, int]:
        return self._state.reader_position

    @property
    def latest_settings(self) -> pb.Settings | None:
        return self._state.latest_settings

    @property
    def retired(self) -> bool:
        return self._state.retiring and self._state.status == pb.TABLE_STATUS_CLOSED

    @property
    def halted(self) -> bool:
        return self._state.halt is not None

    @property
    def round_id(self) -> str:
        return self._state.round_id

    @property
    def has_stakes(self) -> bool:
        return self._state.has_stakes


def _refused(command: pb.Command, refusal: Refusal) -> pb.Event:
    name = command.WhichOneof("kind") or ""
    player = getattr(getattr(command, name), "player", "") if name else ""
    return pb.Event(refused=pb.Refused(refusal=refusal.message, command=name, player=player[:MAX_NAME]))
