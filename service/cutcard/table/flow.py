"""What a table does by itself: after each input, until it needs something more, and as time passes."""

import math

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import COMMON_DECISION, END, OFFERS, PEEK, REVEAL, Phase
from cutcard.blackjack.round.position import Place
from cutcard.blackjack.rules.choices import Offer
from cutcard.phrases import phrase
from cutcard.table import messages
from cutcard.table.dealing import between_rounds, cards, ending, peek, reveal
from cutcard.table.players import ahead, betting, decisions, offers, wallet_answers
from cutcard.table.procedure.irregularities import SHOE_EMPTY
from cutcard.table.prompts.timers import Wait
from cutcard.table.rounds.round import Round
from cutcard.table.state import State


def proceed(state: State, most: float = math.inf) -> None:
    """It stops short when it has done `most` of the backlog."""
    out = state.out
    while True:
        if out.backlog:
            most = out.work_off(most)
            if out.backlog:
                return
        _play(state)
        if not out.backlog:
            return


def _play(state: State) -> None:
    round = state.rounds.staked
    if round is None:
        between_rounds.proceed(state)
    elif state.halt.cause is None:
        if round.felt is None:
            betting.proceed(state, round)
        while (
            round.felt and not (round.ledger.pending or state.out.backlog) and _step(state, round, round.felt)
        ):
            pass


def time_out(state: State, timeout: pb.Timeout) -> None:
    timer, round = state.prompts.timer, state.rounds.current
    if timer is None or timer.id != timeout.timer:
        return
    state.prompts.stop_timer()
    if timer.wait is Wait.OVERDUE:
        state.prompts.warn_overdue(timer.duration_ms)
        return
    assert round
    match timer.wait:
        case Wait.IDLE:
            idle_ms = state.session.settings.timers.idle_seat_ms
            state.session.seats.free_idle(idle_ms, round.ledger.seats, max(state.out.now_ms, timer.mark))
        case Wait.QUIET:
            round.assume("end")
            ending.end(state)
        case Wait.DECISION | Wait.FOLLOW if round.felt and round.felt.due is COMMON_DECISION:
            round.close_step()
            if timer.wait is Wait.FOLLOW:
                wallet_answers.give_up(state, round)
        case Wait.FOLLOW:
            wallet_answers.give_up(state, round, crowd_only=True)
        case Wait.DECISION if not round.ledger.pending:
            decisions.time_out(state, Place(round.due.seat))
        case _:
            if timer.wait is Wait.WALLET or not state.session.settings.engine.waits_for_late_stakes:
                # A player whose double or split fails here did decide in time, and is asked again.
                wallet_answers.give_up(state, round)
            round.close_betting()
            if timer.wait is Wait.OFFERS:
                round.close_offers()


def follow_clock(state: State, jump: pb.ClockJumped) -> None:
    """Whatever the table has worked out from the old times starts again."""
    state.out.add(pb.Event(clock_jumped=jump))
    state.session.seats.restart_idle_time()
    state.prompts.stop_timer()
    if round := state.rounds.staked:
        round.move_start(state.out.now_ms - jump.from_ms)


def _has_left(state: State, number: int) -> bool:
    seat = state.session.seats.taken.get(number)
    return bool(seat and seat.leaving and state.session.settings.engine.plays_for_leavers)


def _step(state: State, round: Round, felt: Felt) -> bool:
    """True if it did something, and there may be more to do."""
    due, session = felt.due, state.session
    if isinstance(felt, CommonFelt) and felt.forks != round.forks_shown:
        round.show_forks(felt)
        messages.fill_common(state.out.emit().paths_changed, felt)
    if due.phase is Phase.CARD:
        if felt.held:
            cards.deal(state, felt.held)
            own = not (due.seat and felt.rules.common)
            state.procedure.tell_dealer(
                phrase("give-held-card", seat=due.seat) if own else phrase("give-held-common")
            )
            return True
        if session.shoe and not session.shoe.left:
            state.procedure.report(SHOE_EMPTY)
        return False
    # From here on, only a decision names a seat.
    if due is OFFERS and round.offers_closed:
        offers.decline_the_rest(state)
    elif due is OFFERS and (gone := [seat for seat in round.open_offers() if _has_left(state, seat)]):
        offers.take(state, Place(gone[0]), Offer.DECLINE, by_dealer=False)
    elif isinstance(felt, CommonFelt) and round.step_closed:
        state.out.for_each(list(felt.undecided), lambda place: decisions.time_out(state, place))
    elif due.seat in round.ahead:
        ahead.take_effect(state, round, due.seat)
    elif due.seat and _has_left(state, due.seat):
        decisions.time_out(state, Place(due.seat))
    elif due is PEEK and session.settings.current.assume_peek:
        peek.peek(state, assumed=True)
    elif due is REVEAL and session.settings.current.assume_reveal:
        reveal.reveal(state, assumed=True)
    elif due is END and felt.held:
        remedy = phrase("burn-held-card")
        state.procedure.tell_dealer(remedy)
        state.procedure.orders.give(pb.ORDER_KIND_BURN, remedy, felt.held.read)
        cards.burn_on_felt(state, felt, felt.held, "not_needed")
    else:
        return False
    return True
