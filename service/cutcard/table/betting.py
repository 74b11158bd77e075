"""The first phase of a round: bets are placed, changed and cancelled until the deal begins."""

from cutcard import v1 as pb
from cutcard.table import needs, seats, wagers
from cutcard.table.felt import Felt
from cutcard.table.refusal import Refusal, require_name
from cutcard.table.state import MAX_STAKE, Round, State, Wager


def place(state: State, request: pb.PlaceBetRequest) -> None:
    round = _require_betting(state, request.round)
    number, player = request.seat, _bettor(state, request)
    seats.require_free_for(state, number, player)
    limits = _limits(state, request.currency)
    stakes = _stakes(request, limits)

    if not round.wagers:
        round.started_ms = state.now_ms
    seats.sit(state, number, player)
    wagers.refund_seat(state, round, number, "the bet was changed")
    for kind, amount in stakes:
        wager = Wager(wagers.new_id(round), number, player, kind, limits.currency, amount, request.by_dealer)
        wagers.place(state, round, wager)


def cancel(state: State, request: pb.CancelBetRequest) -> None:
    round = _require_betting(state, request.round)
    seat = seats.require_own(state, request.seat, request.player, by_dealer=request.by_dealer)
    if all(wager.seat != request.seat for wager in round.wagers):
        raise Refusal(pb.REASON_NOT_FOUND, f"seat {request.seat} has no bet to cancel")
    wagers.refund_seat(state, round, request.seat, "the bet was cancelled")
    if seat.player:
        seats.sit(state, request.seat, seat.player)
    else:
        seats.free(state, request.seat, "left")


def ready(state: State, request: pb.ReadyRequest) -> None:
    _require_betting(state, request.round)
    require_name(request.player, "player")
    own = sorted(number for number, seat in state.seats.items() if seat.player == request.player)
    if not own:
        raise Refusal(pb.REASON_NOT_YOUR_SEAT, "this player has no seat: take one, or place a bet")
    for number in own:
        if not state.seats[number].ready:
            state.seats[number].ready = True
            seats.announce(state, number)


def close(state: State, round: Round) -> None:
    if round.betting_closed:
        raise needs.not_due(state, "betting is already closed")
    if not round.wagers:
        raise Refusal(pb.REASON_NOT_DUE, "betting cannot close before the first bet")
    round.betting_closed = True


def proceed(state: State, round: Round) -> None:
    """Begins the deal once betting has closed and the wallet has answered."""
    if not round.betting_closed:
        round.betting_closed = all(seat.ready for seat in state.seats.values())
    if round.betting_closed and not round.pending:
        bets = {wager.seat: wager.amount for wager in round.wagers if wager.kind == pb.WAGER_KIND_BET}
        round.felt = Felt(state.rules, bets)
        state.strays.clear()
        state.events.append(pb.Event(betting_closed=pb.BettingClosed(seats=sorted(bets))))


def _require_betting(state: State, named: str) -> Round:
    needs.require_running(state)
    round = needs.require_round(state, named)
    if round.betting_closed:
        raise needs.not_due(state, "betting is closed")
    return round


def _bettor(state: State, request: pb.PlaceBetRequest) -> str:
    if request.by_dealer:
        seats.require_dealer_entry(state)
        if not request.player:
            seat = state.seats.get(request.seat)
            return seat.player if seat else ""
    require_name(request.player, "player")
    return request.player


def _limits(state: State, currency: str) -> pb.Limits:
    for limits in state.settings.limits:
        if not currency or limits.currency.upper() == currency.upper():
            return limits
    taken = ", ".join(limits.currency for limits in state.settings.limits)
    raise Refusal(pb.REASON_WRONG_CURRENCY, f"this table takes {taken}, not {currency[:20]!r}")


def _stakes(request: pb.PlaceBetRequest, limits: pb.Limits) -> list[tuple[pb.WagerKind.ValueType, int]]:
    _require_within("a bet", request.amount, limits.min_bet, limits.max_bet, limits.currency)
    stakes = [(pb.WAGER_KIND_BET, request.amount)]
    for kind, amount in (
        (pb.WAGER_KIND_PERFECT_PAIRS, request.perfect_pairs),
        (pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE, request.twenty_one_plus_three),
    ):
        if amount:
            if not limits.max_side_bet:
                raise Refusal(pb.REASON_OUTSIDE_LIMITS, f"this table takes no side bets in {limits.currency}")
            _require_within("a side bet", amount, limits.min_side_bet, limits.max_side_bet, limits.currency)
            stakes.append((kind, amount))
    return stakes


def _require_within(what: str, amount: int, least: int, most: int, currency: str) -> None:
    least, most = max(least, 1), min(most, MAX_STAKE)
    if not least <= amount <= most:
        raise Refusal(
            pb.REASON_OUTSIDE_LIMITS,
            f"{what} of {amount} is outside the limits: {least} to {most}, in minor units of {currency}",
        )
