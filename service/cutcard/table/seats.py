"""Who sits where."""

from cutcard import v1 as pb
from cutcard.table import wagers
from cutcard.table.refusal import Refusal, require_name
from cutcard.table.state import SEATS, Seat, State


def take(state: State, request: pb.TakeSeatRequest) -> None:
    require_name(request.player, "player")
    if state.status == pb.TABLE_STATUS_CLOSED:
        raise Refusal(pb.REASON_TABLE_NOT_OPEN, "the table is closed")
    require_free_for(state, request.seat, request.player)
    sit(state, request.seat, request.player)


def leave(state: State, request: pb.LeaveSeatRequest) -> None:
    seat = require_own(state, request.seat, request.player, by_dealer=False)
    round = state.round
    if round and (round.felt or round.betting_closed) and request.seat in _staked(state):
        seat.leaving = True
        announce(state, request.seat, "leaving")
        return
    if round:
        wagers.refund_seat(state, round, request.seat, "the player left")
    free(state, request.seat, "left")


def require_number(number: int) -> None:
    if number not in SEATS:
        raise Refusal(pb.REASON_UNKNOWN_SEAT, f"there is no seat {number}: the seats are 1 to 7")


def require_dealer_entry(state: State) -> None:
    if not state.settings.dealer_entry:
        raise Refusal(pb.REASON_FORBIDDEN, "the dealer cannot act for a seat here: dealer_entry is off")


def require_free_for(state: State, number: int, player: str) -> None:
    require_number(number)
    seat = state.seats.get(number)
    if seat and seat.player != player:
        raise Refusal(pb.REASON_SEAT_TAKEN, f"seat {number} is taken by another player")


def require_own(state: State, number: int, player: str, *, by_dealer: bool) -> Seat:
    require_number(number)
    seat = state.seats.get(number)
    if by_dealer:
        require_dealer_entry(state)
    elif seat is None or seat.player != player or not player:
        require_name(player, "player")
        raise Refusal(pb.REASON_NOT_YOUR_SEAT, f"seat {number} is not this player's")
    if seat is None:
        raise Refusal(pb.REASON_NOT_FOUND, f"seat {number} is empty")
    return seat


def sit(state: State, number: int, player: str) -> None:
    """Taking one's own seat again undoes `ready` and leaving."""
    before = state.seats.get(number)
    state.seats[number] = Seat(player, state.now_ms)
    if before is None or before.ready or before.leaving:
        announce(state, number)


def free(state: State, number: int, cause: str) -> None:
    player = state.seats.pop(number).player
    state.events.append(pb.Event(seat_changed=pb.SeatChanged(seat=number, player=player, cause=cause)))


def announce(state: State, number: int, cause: str = "") -> None:
    seat = state.seats[number]
    change = pb.SeatChanged(seat=number, player=seat.player, taken=True, ready=seat.ready, cause=cause)
    state.events.append(pb.Event(seat_changed=change))


def free_leavers(state: State) -> None:
    """With no stakes down. A person with no name has a seat only while they bet."""
    for number in sorted(number for number, seat in state.seats.items() if seat.leaving or not seat.player):
        free(state, number, "left")


def idle_deadlines_ms(state: State) -> dict[int, int]:
    """When each seat that has no bet will be freed."""
    idle_ms = state.settings.timers.idle_seat_ms
    if not idle_ms:
        return {}
    staked = _staked(state)
    return {number: seat.active_ms + idle_ms for number, seat in state.seats.items() if number not in staked}


def free_idle(state: State, now_ms: int) -> None:
    for number, deadline_ms in sorted(idle_deadlines_ms(state).items()):
        if deadline_ms <= now_ms:
            free(state, number, "idle")


def restart_idle_time(state: State) -> None:
    """After a spell in which nobody could bet."""
    for seat in state.seats.values():
        seat.active_ms = state.now_ms


def _staked(state: State) -> set[int]:
    return {wager.seat for wager in state.round.wagers} if state.round else set()
