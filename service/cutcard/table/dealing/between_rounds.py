"""Between rounds: the dealer, the shoe, the settings and the status change, and the next round opens."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import BETS, SHOE
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name
from cutcard.table.rounds.due import due_between_rounds
from cutcard.table.state import State


def sign_in(state: State, request: pb.SignInRequest) -> None:
    require_name(request.dealer, "dealer")
    _require_not_closed(state)
    state.session.hand_over(request.dealer)


def sign_out(state: State, request: pb.SignOutRequest) -> None:
    if not (state.session.dealer or state.session.next_dealer):
        raise Refused(pb.REASON_NOT_DUE, phrase("no-dealer"))
    state.session.hand_over("")


def change_shoe(state: State, request: pb.ChangeShoeRequest) -> None:
    state.halt.require_running()
    _require_not_closed(state)
    if state.rounds.staked:
        raise state.rounds.not_due(phrase("shoe-waits-for-round"))
    state.rounds.withdraw()
    state.session.change_shoe()


def keep_shoe(state: State) -> None:
    shoe = state.session.shoe
    if shoe is None or not shoe.can_be_kept:
        raise state.rounds.not_due(phrase("shoe-cannot-be-kept"))
    shoe.keep()


def aim_for(state: State, ruled: pb.TableStatus.ValueType, *, retiring: bool) -> None:
    state.session.status.aim_for(ruled, retiring=retiring, stakes_down=state.rounds.staked is not None)


def proceed(state: State) -> None:
    """With no stakes down: makes the changes that were waiting, and opens a round if it can."""
    session, rounds = state.session, state.rounds
    if rounds.current:
        # Every bet may have failed after the betting closed.
        rounds.current.reopen_betting()
    session.seats.free_leavers()
    if session.status.current != session.status.next:
        rounds.withdraw()
        session.change_status()
    if session.settings.waiting is not None:
        rounds.withdraw()
        session.settings.change()
    if session.settings.rules.common:
        session.seats.free_all()
    if session.dealer != session.next_dealer:
        rounds.withdraw()
        session.change_dealer()
    if session.settings.current.continuous_shuffler and due_between_rounds(session) is SHOE:
        session.change_shoe()
    if due_between_rounds(session) is not BETS:
        rounds.withdraw()
    elif rounds.current is None and state.halt.cause is None:
        rounds.open()


def _require_not_closed(state: State) -> None:
    if state.session.status.closed:
        raise Refused(pb.REASON_TABLE_NOT_OPEN, phrase("table-must-be-opened"))
