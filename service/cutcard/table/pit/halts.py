"""Rulings that halt a table and get it going again, and a card keyed in for the reader."""

from collections.abc import Iterator

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, listed, phrase
from cutcard.phrases.encoding import decode
from cutcard.refusal import Refused
from cutcard.table import flow
from cutcard.table.dealing import cards
from cutcard.table.pit.plan import Plan, cannot_rule, keyed
from cutcard.table.procedure.halt import MAX_QUEUED_READS
from cutcard.table.procedure.irregularities import MISREAD
from cutcard.table.state import State

_FATES = (pb.FATE_DEAL, pb.FATE_BURN, pb.FATE_STRIKE)


def halt(state: State, ruling: pb.Ruling) -> Plan:
    if state.halt.cause is not None:
        raise cannot_rule(phrase("already-halted"))
    why = phrase("halt-supervisor")
    return Plan([phrase("effect-halt")], lambda: state.halt.begin("supervisor", why, ruling))


def require_current(state: State, named: int) -> None:
    """The halt that a ruling answers must be the table's, with no cause added since."""
    if named != state.halt.id:
        raise cannot_rule(phrase("halt-has-changed" if state.halt.id else "halt-has-ended"))


def resume(state: State, ruling: pb.Ruling.Resume, *, names_halt: bool) -> Plan:
    """One who does not name the halt may know only of its first cause, so the others halt the table again."""
    if state.halt.cause is None:
        raise cannot_rule(phrase("not-halted"))
    if unknown := set(ruling.reads) - {drawn.read for drawn in state.halt.queue}:
        raise Refused(pb.REASON_NOT_FOUND, phrase("read-not-queued", read=str(min(unknown))))
    fates = [
        (drawn, ruling.reads.get(drawn.read, pb.FATE_DEAL if drawn.keyed else pb.FATE_UNSPECIFIED))
        for drawn in state.halt.queue
    ]
    if open_reads := [drawn.read for drawn, fate in fates if fate not in _FATES]:
        raise cannot_rule(phrase("fates-missing", reads=listed(*open_reads)))
    further = state.halt.cause.causes[1:]
    unseen = [] if names_halt else further

    def carry_out() -> None:
        end_halt(state)
        if unseen:
            state.halt.begin_for(unseen)
        for drawn, fate in fates:
            if fate == pb.FATE_STRIKE:
                state.session.strike(drawn.read, "ruling")
            elif fate == pb.FATE_BURN:
                cards.discard(state, drawn, "ruling")
            else:
                flow.proceed(state)
                cards.arrive(state, drawn)

    if unseen:
        lines = [phrase("effect-halts-again", cause=decode(cause.text_phrase)) for cause in unseen]
    else:
        lines = [phrase("effect-resume", awaited=state.rounds.awaited)]
        lines += [phrase("effect-also-answers", cause=decode(each.text_phrase)) for each in further]
    lines += _warnings(state, fates)
    if (round := state.rounds.staked) and state.procedure.gap_in_round == round.id:
        lines.append(phrase("effect-confirm-felt"))
    return Plan(lines + [_fate(drawn, fate) for drawn, fate in fates], carry_out)


def key_card(state: State, ruling: pb.Ruling.KeyCard) -> Plan:
    drawn = keyed(state, ruling.card)
    if state.halt.cause is None:
        awaited = state.rounds.awaited
        if state.rounds.due.phase not in (Phase.CARD, Phase.BURN):
            raise cannot_rule(phrase("no-card-due", awaited=awaited))
        return Plan([phrase("effect-keyed-dealt", awaited=awaited)], lambda: cards.arrive(state, drawn))
    if state.halt.queue_is_full:
        raise cannot_rule(phrase("queue-full", most=MAX_QUEUED_READS))
    lines = [phrase("effect-keyed-queued")]
    lines += [phrase("effect-also-keyed", read=each.read) for each in state.halt.queue if each.keyed]
    return Plan(lines, lambda: state.halt.queue_keyed(drawn))


def end_halt(state: State) -> None:
    state.session.seats.restart_idle_time()
    state.procedure.resume()


def _warnings(state: State, fates: list[tuple[Drawn, pb.Fate.ValueType]]) -> Iterator[Phrase]:
    assert state.halt.cause
    dealt = [drawn for drawn, fate in fates if fate == pb.FATE_DEAL]
    if state.halt.cause.code == MISREAD.code and dealt and not dealt[0].keyed:
        yield phrase("effect-nothing-keyed", read=dealt[0].read, awaited=state.rounds.awaited)


def _fate(drawn: Drawn, fate: pb.Fate.ValueType) -> Phrase:
    if fate == pb.FATE_STRIKE:
        return phrase("effect-struck", read=drawn.read)
    if fate == pb.FATE_BURN:
        return phrase("effect-burned", read=drawn.read)
    return (
        phrase("effect-dealt", read=drawn.read) if drawn.card else phrase("effect-misread", read=drawn.read)
    )
