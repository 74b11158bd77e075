"""The first phase of a round: bets are placed, changed and cancelled until the deal begins."""

from cutcard import v1 as pb
from cutcard.blackjack.round.position import Place, own
from cutcard.currencies import journaled_places
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name, require_seat
from cutcard.table.players import seating
from cutcard.table.rounds.round import Round
from cutcard.table.side_bets import side_bets_of
from cutcard.table.stakes import caps
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.limits import limits_for, stakes_of
from cutcard.table.stakes.wager import Wager
from cutcard.table.state import State


def place(state: State, request: pb.PlaceBetRequest) -> None:
    round = _require_betting(state, request.round)
    player, settings = _bettor(state, request), state.session.settings.current
    where = _require_room(state, round, request, player)
    bettor = seating.require_bettor(state, player)
    limits = limits_for(settings, request.currency, bettor)
    stakes = stakes_of(request, settings, limits, bettor)
    behind = request.HasField("behind")
    if len(stakes) > 1 and behind:
        raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("no-side-bets-behind"))
    wanted = [
        Wager(
            "",
            where.seat,
            player,
            kind,
            limits.currency,
            amount,
            request.by_dealer,
            side_bet=side_bet,
            decimal_places=journaled_places(limits),
            operator=bettor.operator,
            session=bettor.session,
            close_rounds=bettor.close_rounds,
            in_crowd=bool(where.player),
            behind=behind,
        )
        for kind, amount, side_bet in stakes
    ]
    if caps.has_caps(limits):
        rules, ledger = state.session.settings.rules, round.ledger
        caps.require_room(limits, rules, side_bets_of(settings), ledger.totals, ledger.at(where), wanted)

    round.note_bet(state.out.now_ms)
    if behind:
        round.note_skips(where, request.behind)
    if not where.player:
        state.session.seats.sit(where.seat, player)
    if where in round.ledger.places and state.session.settings.engine.changes_bets_in_place:
        wanted = _keep_what_stands(round.ledger, wanted)
    else:
        round.ledger.refund_place(where, phrase("refund-bet-changed"))
    for wager in wanted:
        wager.id = round.ledger.new_id()
        round.ledger.place(wager, wallet=settings.wallet)


def _require_room(state: State, round: Round, request: pb.PlaceBetRequest, player: str) -> Place:
    settings, number = state.session.settings, request.seat
    if request.HasField("behind"):
        if not settings.rules.bet_behind:
            raise Refused(pb.REASON_ILLEGAL_CHOICE, phrase("no-bets-behind"))
        require_seat(number)
        require_name(request.player, "player")
        if (seat := state.session.seats.taken.get(number)) and seat.player == player:
            raise Refused(pb.REASON_ILLEGAL_CHOICE, phrase("behind-own-seat", seat=number))
        where = Place(number, player)
    elif settings.rules.common:
        where = seating.common_place(number, player)
    else:
        seating.require_free_for(state, number, player)
        return own(number)
    if player not in round.ledger.players and len(round.ledger.players) >= settings.most_players:
        raise Refused(pb.REASON_OUTSIDE_LIMITS, phrase("table-is-full", most=settings.most_players))
    return where


def _keep_what_stands(ledger: Ledger, wanted: list[Wager]) -> list[Wager]:
    """Refunds the position's stakes that are of no more use, and gives those of `wanted` that must be placed.

    A stake that is raised is kept until the raise is confirmed. One that is lowered goes back at once, since
    its player no longer wants to risk it.
    """
    old, new = ledger.at(wanted[0].place), []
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
    where = seating.require_place(state, request.seat, request.player, by_dealer=request.by_dealer)
    if where not in round.ledger.places:
        raise Refused(pb.REASON_NOT_FOUND, phrase("no-bet-to-cancel", seat=request.seat))
    round.ledger.refund_place(where, phrase("refund-bet-cancelled"))
    if where.player:
        return
    if player := state.session.seats.taken[request.seat].player:
        state.session.seats.sit(request.seat, player)
    else:
        state.session.seats.free(request.seat, "left")


def ready(state: State, request: pb.ReadyRequest) -> None:
    _require_betting(state, request.round)
    seating.require_seats(state)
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
    rules, ledger = state.session.settings.rules, round.ledger
    if not (round.betting_closed or rules.allows_crowd) and state.session.seats.all_ready:
        round.close_betting()
    if not round.betting_closed or ledger.pending:
        return
    if rules.bet_behind and (empty := (+ledger.crowd).keys() - ledger.seats):
        returned = [where for where in ledger.places if where.seat in empty]
        state.out.for_each(returned, lambda where: ledger.refund_place(where, phrase("refund-seat-empty")))
        return
    felt = round.begin_deal(rules)
    state.procedure.forget_strays()
    state.out.emit().betting_closed.seats.extend(felt.boxes)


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
