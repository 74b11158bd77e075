"""Taking and leaving a seat, and the checks that a seat is a player's own."""

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name, require_seat
from cutcard.table.session.seats import Seat
from cutcard.table.state import State


def take(state: State, request: pb.TakeSeatRequest) -> None:
    require_name(request.player, "player")
    if state.session.status.closed:
        raise Refused(pb.REASON_TABLE_NOT_OPEN, phrase("table-is-closed"))
    require_free_for(state, request.seat, request.player)
    state.session.seats.sit(request.seat, request.player)


def leave(state: State, request: pb.LeaveSeatRequest) -> None:
    require_own(state, request.seat, request.player, by_dealer=False)
    round, seats = state.rounds.current, state.session.seats
    if round and (round.felt or round.betting_closed) and request.seat in round.ledger.seats:
        seats.mark_leaving(request.seat)
        return
    if round:
        round.ledger.refund_seat(request.seat, phrase("refund-player-left"))
    seats.free(request.seat, "left")


def require_dealer_entry(state: State) -> None:
    if not state.session.settings.current.dealer_entry:
        raise Refused(pb.REASON_FORBIDDEN, phrase("no-dealer-entry"))


def require_free_for(state: State, number: int, player: str) -> None:
    require_seat(number)
    seat = state.session.seats.taken.get(number)
    if seat and seat.player != player:
        raise Refused(pb.REASON_SEAT_TAKEN, phrase("seat-taken", seat=number))


def require_own(state: State, number: int, player: str, *, by_dealer: bool) -> Seat:
    require_seat(number)
    seat = state.session.seats.taken.get(number)
    if by_dealer:
        require_dealer_entry(state)
    elif seat is None or seat.player != player or not player:
        require_name(player, "player")
        raise Refused(pb.REASON_NOT_YOUR_SEAT, phrase("not-your-seat", seat=number))
    if seat is None:
        raise Refused(pb.REASON_NOT_FOUND, phrase("seat-empty", seat=number))
    return seat
