"""The first phase of a round: bets are placed, changed and cancelled until the deal begins."""

from cutcard import v1 as pb
from cutcard.currencies import journaled_places
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name
from cutcard.table.players import seating
from cutcard.table.rounds.round import Round
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.limits import limits_for, stakes_of
from cutcard.table.stakes.wager import Wager
from cutcard.table.state import State


def place(state: State, request: pb.PlaceBetRequest) -> None:
    round = _require_betting(state, request.round)
    number, player, settings = request.seat, _bettor(state, request), state.session.settings.current
    seating.require_free_for(state, number, player)
    bettor = seating.require_bettor(state, player)
    limits = limits_for(settings, request.currency, bettor)
    stakes = stakes_of(request, settings, limits, bettor)

    round.note_bet(state.out.now_ms)
    state.session.seats.sit(number, player)
    wanted = [
        Wager(
            "",
            number,
            player,
            kind,
            limits.currency,
            amount,
            request.by_dealer,
            side_bet=side_bet,
            decimal_places=journaled_places(limits),
            bettor=bettor,
        )
        for kind, amount, side_bet in stakes
    ]
    if state.session.settings.engine.changes_bets_in_place:
        wanted = _keep_what_stands(round.ledger, wanted)
    else:
        round.ledger.refund_seat(number, phrase("refund-bet-changed"))
    for wager in wanted:
        wager.id = round.ledger.new_id()
        round.ledger.place(wager, wallet=settings.wallet)


def _keep_what_stands(ledger: Ledger, wanted: list[Wager]) -> list[Wager]:
    """Refunds the seat's stakes that are of no more use, and gives those of `wanted` that must be placed.

    A stake that is raised is kept until the raise is confirmed. One that is lowered goes back at once, since
    its player no longer wants to risk it.
    """
    old, new = ledger.of_seat(wanted[0].seat), []
    kept: set[str] = set()
    for wager in wanted:
        alike = (wager.spot, wager.currency, wager.operator)
        usable = [o for o in old if (o.spot, o.currency, o.operator) == alike and o.amount <= wager.amount]
        if usable and usable[-1].amount == wager.amount:
            kept.update(each.id for each in usable)
            continue
        if usable:
            wager.replaces = usable[0]
            kept.add(usable[0].id)
        new.append(wager)
    for wager in old:
        if wager.id not in kept:
            ledger.refund(wager, phrase("refund-bet-changed"))
    return new


def cancel(state: State, request: pb.CancelBetRequest) -> None:
    round = _require_betting(state, request.round)
    seat = seating.require_own(state, request.seat, request.player, by_dealer=request.by_dealer)
    if request.seat not in round.ledger.seats:
        raise Refused(pb.REASON_NOT_FOUND, phrase("no-bet-to-cancel", seat=request.seat))
    round.ledger.refund_seat(request.seat, phrase("refund-bet-cancelled"))
    if seat.player:
        state.session.seats.sit(request.seat, seat.player)
    else:
        state.session.seats.free(request.seat, "left")


def ready(state: State, request: pb.ReadyRequest) -> None:
    _require_betting(state, request.round)
    require_name(request.player, "player")
    seats = state.session.seats
    own = sorted(number for number, seat in seats.taken.items() if seat.player == request.player)
    if not own:
        raise Refused(pb.REASON_NOT_YOUR_SEAT, phrase("player-has-no-seat"))
    for number in own:
        seats.mark_ready(number)


def close(state: State, round: Round) -> None:
    if round.betting_closed:
        raise state.rounds.not_due(phrase("betting-already-closed"))
    if not round.ledger.wagers:
        raise Refused(pb.REASON_NOT_DUE, phrase("no-bet-yet"))
    round.close_betting()


def proceed(state: State, round: Round) -> None:
    """Begins the deal once betting has closed and the wallet has answered."""
    if all(seat.ready for seat in state.session.seats.taken.values()):
        round.close_betting()
    if round.betting_closed and not round.ledger.pending:
        felt = round.begin_deal(state.session.settings.rules)
        state.procedure.forget_strays()
        state.out.add(pb.Event(betting_closed=pb.BettingClosed(seats=list(felt.boxes))))


def _require_betting(state: State, named: str) -> Round:
    state.halt.require_running()
    round = state.rounds.require(named)
    if round.betting_closed:
        raise state.rounds.not_due(phrase("betting-closed"))
    return round


def _bettor(state: State, request: pb.PlaceBetRequest) -> str:
    if request.by_dealer:
        seating.require_dealer_entry(state)
        if not request.player:
            seat = state.session.seats.taken.get(request.seat)
            return seat.player if seat else ""
    require_name(request.player, "player")
    return request.player
