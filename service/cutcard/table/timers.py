"""The one timer that runs, and what happens when it fires."""

from cutcard import v1 as pb
from cutcard.table import debits, needs, seats, settlement, turns
from cutcard.table.box import Need
from cutcard.table.state import State, Timer, Wait

# These are waits for the players. They show in `Due.deadline_ms`, and go on while the wallet is asked.
DEADLINES = (Wait.BETS, Wait.OFFERS, Wait.DECISION, Wait.WALLET)

_FOR_THE_DEALER = (pb.DUE_KIND_CARD, pb.DUE_KIND_BURN, pb.DUE_KIND_PEEK, pb.DUE_KIND_REVEAL, pb.DUE_KIND_END)


def set_for(state: State, need: Need) -> None:
    """Leaves the running timer alone while it still waits for the same thing."""
    running = state.timer
    if running and need is needs.WALLET and running.wait in DEADLINES:
        return
    wanted = _wanted(state, need.kind)
    if wanted is None or not wanted[2]:
        state.timer = None
        return
    wait, mark, duration_ms = wanted
    if running is None or running.mark != mark or running.wait is not wait:
        state.timer = Timer(state.sequence, duration_ms, state.now_ms + duration_ms, wait, mark)


def _wanted(state: State, kind: pb.DueKind.ValueType) -> tuple[Wait, int, int] | None:
    timers, prompt = state.settings.timers, state.prompt
    if kind in _FOR_THE_DEALER:
        if kind == pb.DUE_KIND_END and state.settings.assume_end and timers.assumed_end_ms:
            return Wait.QUIET, prompt, timers.assumed_end_ms
        return None if state.overdue else (Wait.OVERDUE, prompt, timers.overdue_ms)
    match kind:
        case pb.DUE_KIND_DECISION:
            return Wait.DECISION, prompt, timers.decision_ms
        case pb.DUE_KIND_OFFERS:
            return Wait.OFFERS, prompt, timers.offers_ms
        case pb.DUE_KIND_WALLET:
            return Wait.WALLET, prompt, timers.wallet_ms
        case pb.DUE_KIND_BETS if state.has_stakes and timers.betting_ms:
            return Wait.BETS, prompt, timers.betting_ms
        case pb.DUE_KIND_BETS if deadlines_ms := seats.idle_deadlines_ms(state):
            first_ms = min(deadlines_ms.values())
            return Wait.IDLE, first_ms, max(first_ms - state.now_ms, 1)
    return None


def fire(state: State, timeout: pb.Timeout) -> None:
    timer, round = state.timer, state.round
    if timer is None or timer.id != timeout.timer:
        return
    state.timer = None
    if timer.wait is Wait.OVERDUE:
        state.overdue = True
        overdue = pb.Overdue(due=needs.need(state).kind, dealer=state.dealer, waited_ms=timer.duration_ms)
        state.events.append(pb.Event(overdue=overdue))
        return
    assert round
    match timer.wait:
        case Wait.IDLE:
            seats.free_idle(state, max(state.now_ms, timer.mark))
        case Wait.QUIET:
            round.assumed.append("end")
            settlement.settle(state)
        case Wait.DECISION if not round.pending:
            turns.time_out(state)
        case _:
            # A player whose double or split falls with the timer did decide in time, and is asked again.
            debits.give_up(state, round)
            round.betting_closed = True
            round.offers_closed |= timer.wait is Wait.OFFERS
