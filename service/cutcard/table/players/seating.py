"""Taking and leaving a seat, and the checks that a seat or a position is a player's own."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import COMMON
from cutcard.blackjack.round.position import Place
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name, require_seat
from cutcard.table.session.seats import Seat
from cutcard.table.state import State

_UNKNOWN = pb.Bettor()


def take(state: State, request: pb.TakeSeatRequest) -> None:
    require_name(request.player, "player")
    if state.session.status.closed:
        raise Refused(pb.REASON_TABLE_NOT_OPEN, phrase("table-is-closed"))
    require_free_for(state, request.seat, request.player)
    require_bettor(state, request.player)
    state.session.seats.sit(request.seat, request.player)


def leave(state: State, request: pb.LeaveSeatRequest) -> None:
    require_own(state, request.seat, request.player, by_dealer=False)
    vacate(state, request.seat, "left")


def is_committed(state: State, number: int) -> bool:
    """The seat's stakes can no longer be taken back."""
    round = state.rounds.current
    return bool(round and (round.felt or round.betting_closed) and number in round.ledger.seats)


def vacate(state: State, number: int, cause: str) -> None:
    if is_committed(state, number):
        state.session.seats.mark_leaving(number)
        return
    if round := state.rounds.current:
        round.ledger.refund_place(Place(number), phrase("refund-player-left"))
    state.session.seats.free(number, cause)


def require_bettor(state: State, player: str) -> pb.Bettor:
    """What the service said of the player, who is about to take a seat or to bet."""
    bettor = state.out.bettor
    if bettor and bettor.player != player:
        # The dealer named only a seat, and it changed hands while the command was on its way.
        raise Refused(pb.REASON_SEAT_TAKEN, phrase("seat-changed-hands"))
    require_not_blocked(state)
    return bettor or _UNKNOWN


def require_not_blocked(state: State) -> None:
    if state.out.bettor and state.out.bettor.blocked:
        raise Refused(pb.REASON_PLAYER_BLOCKED, phrase("player-blocked"))


def require_dealer_entry(state: State) -> None:
    if not state.session.settings.current.dealer_entry:
        raise Refused(pb.REASON_FORBIDDEN, phrase("no-dealer-entry"))


def require_seats(state: State) -> None:
    if state.session.settings.rules.common:
        raise Refused(pb.REASON_UNKNOWN_SEAT, phrase("table-has-no-seats"))


def require_free_for(state: State, number: int, player: str) -> None:
    require_seats(state)
    require_seat(number)
    seat, round = state.session.seats.taken.get(number), state.rounds.current
    if seat and seat.player != player:
        raise Refused(pb.REASON_SEAT_TAKEN, phrase("seat-taken", seat=number))
    if round and player and (number, player) in round.ledger.places:
        raise Refused(pb.REASON_NOT_DUE, phrase("has-bet-behind", seat=number))


def common_place(number: int, player: str) -> Place:
    require_name(player, "player")
    if number not in (0, COMMON):
        raise Refused(pb.REASON_UNKNOWN_SEAT, phrase("table-has-no-seats"))
    return Place(COMMON, player)


def require_place(state: State, number: int, player: str, *, by_dealer: bool) -> Place:
    """The position that a command is for: the player's in the crowd if they have one, or else the seat's."""
    common, round = state.session.settings.rules.common, state.rounds.current
    place = common_place(number, player) if common else Place(number, player)
    if round and player and place in round.ledger.places:
        if by_dealer:
            require_dealer_entry(state)
        return place
    if common:
        raise Refused(pb.REASON_NOT_FOUND, phrase("player-has-no-bet"))
    require_own(state, number, player, by_dealer=by_dealer)
    return Place(number)


def require_own(state: State, number: int, player: str, *, by_dealer: bool) -> Seat:
    require_seats(state)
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
