"""Rulings that halt a table and get it going again, and a card keyed in for the reader."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, listed, phrase
from cutcard.refusal import Refused
from cutcard.table import flow
from cutcard.table.dealing import cards
from cutcard.table.pit.plan import Plan, cannot_rule, keyed
from cutcard.table.procedure.halt import MAX_QUEUED_READS
from cutcard.table.state import State

_FATES = (pb.FATE_DEAL, pb.FATE_BURN, pb.FATE_STRIKE)


def halt(state: State) -> Plan:
    if state.halt.cause is not None:
        raise cannot_rule(phrase("already-halted"))
    return Plan([phrase("effect-halt")], lambda: state.halt.begin("supervisor", phrase("halt-supervisor")))


def resume(state: State, ruling: pb.Ruling.Resume) -> Plan:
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

    def carry_out() -> None:
        end_halt(state)
        for drawn, fate in fates:
            if fate == pb.FATE_STRIKE:
                state.session.strike(drawn.read, "ruling")
            elif fate == pb.FATE_BURN:
                cards.discard(state, drawn, "ruling")
            else:
                flow.proceed(state)
                cards.arrive(state, drawn)

    lines = [phrase("effect-resume", awaited=state.rounds.awaited)]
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
    return Plan([phrase("effect-keyed-queued")], lambda: state.halt.queue_keyed(drawn))


def end_halt(state: State) -> None:
    state.session.seats.restart_idle_time()
    state.procedure.resume()


def _fate(drawn: Drawn, fate: pb.Fate.ValueType) -> Phrase:
    if fate == pb.FATE_STRIKE:
        return phrase("effect-struck", read=drawn.read)
    if fate == pb.FATE_BURN:
        return phrase("effect-burned", read=drawn.read)
    return (
        phrase("effect-dealt", read=drawn.read) if drawn.card else phrase("effect-misread", read=drawn.read)
    )
