"""The table as its callers see it: an input goes in, and events come out."""

from collections.abc import Callable, Container
from typing import Any, Self

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Due
from cutcard.engines import Engine, numbered
from cutcard.phrases import listed, phrase
from cutcard.refusal import Refused
from cutcard.table import due_message, flow, snapshot, starting, view
from cutcard.table.bounds import MAX_NAME, PAGE
from cutcard.table.dealing import acts, between_rounds, dealer_token, early_inputs, reads
from cutcard.table.pit.rulings import Pit
from cutcard.table.players import ahead, betting, decisions, offers, seating, tipping, wallet_answers
from cutcard.table.prompts.timers import Timer
from cutcard.table.state import State

# Each is keyed by a field's name, and takes that field's message. Every check comes before the first
# change, so one that raises `Refused` has changed nothing.
_INPUTS: dict[str, Callable[[State, Any], None]] = {
    "read": reads.receive,
    "timeout": flow.time_out,
    "clock_jumped": flow.follow_clock,
    "wallet_answer": wallet_answers.answered,
    "configure": lambda state, settings: state.session.configure(settings),
    "reloaded": lambda state, software: state.session.note_reload(software),
    "retire": lambda state, _: between_rounds.aim_for(state, state.session.status.ruled, retiring=True),
    "transfer_parked": wallet_answers.parked,
    "wallet_outcomes": wallet_answers.outcomes,
    "carry_on": lambda state, _: None,
}
# These must find the game as it is once the backlog is done. A caller who gives `carry_on` first never has
# to put all of it in one record.
_IN_THE_GAME = ("read", "timeout", "wallet_answer")
_COMMANDS: dict[str, Callable[[State, Any], None]] = {
    "take_seat": seating.take,
    "leave_seat": seating.leave,
    "place_bet": betting.place,
    "cancel_bet": betting.cancel,
    "ready": betting.ready,
    "answer_offer": offers.answer,
    "decide": decisions.decide,
    "decide_ahead": ahead.decide,
    "tip": tipping.tip,
    "act": acts.act,
    "change_shoe": between_rounds.change_shoe,
    "sign_in": between_rounds.sign_in,
    "sign_out": between_rounds.sign_out,
}


class Table:
    """Its messages hold phrases and no sentences. They are shared with it: copy one before changing it."""

    __slots__ = ("_due", "_outline", "_pit", "_state")

    def __init__(self, table_id: str, *, watched: bool = True) -> None:
        """One that is not `watched` plays and pays the same, with too few events for a journal or a pit."""
        self._state = State(table_id, watched=watched)
        self._pit = Pit(self._state)
        self._due = pb.Due(kind=pb.DUE_KIND_NOTHING)
        self._outline: tuple[object, ...] = ()

    @classmethod
    def restore(cls, table_id: str, saved: pb.Snapshot) -> Self:
        """Raises NewerEngine for a snapshot from a newer version."""
        table = cls(table_id)
        snapshot.restore(table._state, table._pit, saved)
        table._outline = due_message.outline(table._state)
        due_message.fill(table._due, table._state)
        return table

    def apply(self, input: pb.Input) -> list[pb.Event]:
        state, kind = self._state, input.WhichOneof("kind")
        if kind == "batch":
            return [event for each in input.batch.inputs for event in self.apply(_stamped(each, input))]
        state.out.begin(input.sequence, input.time_ms)
        if state.out.backlog and kind in _IN_THE_GAME:
            flow.proceed(state)
            state.prompts.ask()
        try:
            self._dispatch(input, kind)
        except Refused as refused:
            return [_refusal_event(input.command, refused)]
        self._proceed()
        return state.out.events

    def _proceed(self) -> None:
        state = self._state
        flow.proceed(state, PAGE)
        self._pit.proposals.review()
        state.rounds.mark_last_transfers()
        if state.out.backlog and not (state.rounds.current and state.rounds.current.over):
            return
        state.prompts.ask()
        state.procedure.orders.follow_engine()
        if state.out.watched and (outline := due_message.outline(state)) != self._outline:
            self._outline, self._due = outline, state.out.emit().due
            due_message.fill(self._due, state)

    def _require_no_backlog(self) -> None:
        if self._state.out.backlog:
            raise Refused(pb.REASON_UNAVAILABLE, phrase("table-has-backlog"))

    def _dispatch(self, input: pb.Input, kind: str | None) -> None:
        state = self._state
        if kind == "start":
            starting.start(state, self._pit, input.start)
            return
        if state.session.settings.latest is None:
            raise Refused(pb.REASON_UNAVAILABLE, phrase("table-not-started"))
        if kind and kind in _INPUTS:
            _INPUTS[kind](state, getattr(input, kind))
            return
        self._require_no_backlog()
        if input.HasField("bettor"):
            state.out.bettor = input.bettor
        command = input.command
        name = command.WhichOneof("kind")
        if name == "rule":
            assert state.out.watched, "a proposal lapses by the events, so rulings need them all"
            self._pit.rule(input)
        elif name and name in _COMMANDS:
            dealer_token.check(state, command)
            _COMMANDS[name](state, getattr(command, name))
            if name == "sign_in":
                dealer_token.relieve(state, command)
        else:
            raise Refused(pb.REASON_BAD_REQUEST, phrase("unknown-command", valid=listed(*_COMMANDS, "rule")))

    def preview(self, input: pb.Input) -> pb.RulingEffect | pb.Refusal:
        """What a `rule` command would do, or why it would be refused."""
        # A keyed card is named by the input in hand, and 0 names no card on the felt.
        self._state.out.begin(0, input.time_ms)
        try:
            self._require_no_backlog()
            return self._pit.preview(input)
        except Refused as refused:
            return refused.as_message()

    def options(self, supervisor: str = "", settled: pb.RoundResult | None = None) -> pb.ListRulingsResponse:
        """What that supervisor could rule now: on the table, or else on that settled round."""
        return self._pit.options(supervisor, settled)

    def is_early(self, input: pb.Input) -> bool:
        """The input would be irregular now, but another that is still on its way could make it right."""
        return early_inputs.is_early(self._state, input)

    def would_hold(self, start: pb.Start) -> bool:
        """The start follows a restore, so what the outbox has for the table must wait for a supervisor."""
        holds = numbered(start.settings.engine).holds_transfers
        return holds and starting.is_restored(self._state, start.lineage)

    def snapshot(self) -> pb.Snapshot | None:
        """None while stakes are down, or there is a backlog."""
        if self.has_stakes or self.has_backlog or self.latest_settings is None:
            return None
        return snapshot.take(self._state, self._pit)

    def state(self) -> pb.TableState:
        return view.table_state(self._state, self._pit, self.due)

    def player_at(self, seat: int) -> str:
        taken = self._state.session.seats.taken.get(seat)
        return taken.player if taken else ""

    def pending_debits(self) -> list[pb.Transfer]:
        round = self._state.rounds.current
        return (round.ledger.pending_debits() if round else []) + self._state.rounds.tips.pending_debits()

    def pending_tips(self, players: Container[str]) -> list[pb.Wager]:
        return [tip.wager for tip in self._state.rounds.tips.pending.values() if tip.wager.player in players]

    def positions(self, player: str) -> list[pb.PositionState]:
        """In the open round. They hold decisions that are still secret from everyone else."""
        return view.positions(self._state, player)

    @property
    def has_backlog(self) -> bool:
        """Its next input should be `carry_on`. It refuses commands meanwhile."""
        return bool(self._state.out.backlog)

    @property
    def most_players(self) -> int:
        return self._state.session.settings.most_players

    @property
    def engine(self) -> Engine:
        """The one in force. A record names the one that its input left in force."""
        return self._state.session.settings.engine

    @property
    def due(self) -> pb.Due:
        if not self._state.out.watched:
            due_message.fill(self._due, self._state)
        return self._due

    @property
    def asked(self) -> Due:
        """The phase, seat and hand of the standing prompt."""
        return self._state.prompts.asked

    @property
    def timer(self) -> Timer | None:
        return self._state.prompts.timer

    @property
    def reader_position(self) -> tuple[str, int]:
        reader = self._state.session.reader
        return reader.stream, reader.sequence

    @property
    def mark_scope(self) -> str:
        """What a physical card's mark must be salted with, now."""
        return self._state.session.mark_scope

    @property
    def has_shoe(self) -> bool:
        return self._state.session.shoe is not None

    @property
    def has_cards_out(self) -> bool:
        """Cards have left the shoe in use, or wait for a halt to end. Any of them may be secret."""
        shoe = self._state.session.shoe
        return bool((shoe and shoe.drawn) or self._state.halt.queue)

    @property
    def latest_settings(self) -> pb.Settings | None:
        return self._state.session.settings.latest

    @property
    def retired(self) -> bool:
        status = self._state.session.status
        return status.retiring and status.closed

    @property
    def halted(self) -> bool:
        return self._state.halt.cause is not None

    @property
    def round_id(self) -> str:
        return self._state.rounds.id

    @property
    def has_stakes(self) -> bool:
        return self._state.rounds.staked is not None


def _stamped(each: pb.Input, batch: pb.Input) -> pb.Input:
    stamped = pb.Input()
    stamped.CopyFrom(each)
    stamped.sequence, stamped.time_ms = batch.sequence, batch.time_ms
    return stamped


def _refusal_event(command: pb.Command, refused: Refused) -> pb.Event:
    name = command.WhichOneof("kind") or ""
    player = getattr(getattr(command, name), "player", "") if name else ""
    return pb.Event(refused=pb.Refused(refusal=refused.as_message(), command=name, player=player[:MAX_NAME]))
