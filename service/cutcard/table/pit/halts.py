"""Rulings that halt a table and get it going again, and a card keyed in for the reader."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import listed, phrase
from cutcard.phrases.encoding import decode
from cutcard.refusal import Refused
from cutcard.table import flow
from cutcard.table.dealing import cards
from cutcard.table.pit.plan import Plan, cannot_rule, keyed
from cutcard.table.pit.waiting_cards import where_they_go
from cutcard.table.procedure.halt import MAX_QUEUED_READS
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
        dealt = [drawn for drawn, fate in fates if fate == pb.FATE_DEAL]
        if any(drawn.keyed for drawn in dealt):
            state.procedure.orders.forget_misread()
        end_halt(state, scan_again=not dealt)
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
        goes_on = phrase("effect-resume", awaited=state.rounds.awaited)
        lines = [phrase("warning-shoe-empty") if _runs_out(state, fates) else goes_on]
        lines += [phrase("effect-also-answers", cause=decode(each.text_phrase)) for each in further]
    if (round := state.rounds.staked) and state.procedure.gap_in_round == round.id:
        lines.append(phrase("effect-confirm-felt"))
    return Plan([*lines, *where_they_go(state, fates, halts_again=bool(unseen))], carry_out)


def _runs_out(state: State, fates: list[tuple[Drawn, pb.Fate.ValueType]]) -> bool:
    """A card is due, and neither the dealer nor the shoe will have one to give."""
    felt, shoe = state.rounds.felt, state.session.shoe
    if not (felt and shoe) or felt.held or state.rounds.due.phase is not Phase.CARD:
        return False
    out = [fate for drawn, fate in fates if drawn.card and fate != pb.FATE_STRIKE]
    return pb.FATE_DEAL not in out and shoe.left <= len(out)


def key_card(state: State, ruling: pb.Ruling.KeyCard, *, names_halt: bool) -> Plan:
    """One misread is one card: for one who names the halt, a second card for it replaces the first."""
    drawn = keyed(state, ruling.card)
    if state.halt.cause is None:
        awaited = state.rounds.awaited
        if state.rounds.due.phase not in (Phase.CARD, Phase.BURN):
            raise cannot_rule(phrase("no-card-due", awaited=awaited))
        return Plan([phrase("effect-keyed-dealt", awaited=awaited)], lambda: cards.arrive(state, drawn))
    if names_halt and (replaced := state.halt.keyed_for_misread):

        def replace() -> None:
            state.halt.unqueue(replaced)
            state.session.strike(replaced.read, "ruling")
            state.halt.queue_keyed(drawn)

        return Plan([phrase("warning-replaces-keyed"), phrase("effect-keyed-queued")], replace)
    if state.halt.queue_is_full:
        raise cannot_rule(phrase("queue-full", most=MAX_QUEUED_READS))
    lines = [phrase("effect-keyed-queued")]
    if any(each.keyed for each in state.halt.queue):
        lines.append(phrase("warning-also-keyed"))
    return Plan(lines, lambda: state.halt.queue_keyed(drawn))


def end_halt(state: State, *, scan_again: bool = False) -> None:
    state.session.seats.restart_idle_time()
    state.procedure.resume(scan_again=scan_again)
