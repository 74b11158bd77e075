"""The table as a supervisor may see it. No secret card is in it."""

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.position import Place
from cutcard.blackjack.round.steps import Drawn
from cutcard.table import messages
from cutcard.table.pit.rulings import Pit
from cutcard.table.rounds.round import Round
from cutcard.table.session.seats import Seat
from cutcard.table.state import State


def table_state(state: State, pit: Pit, due: pb.Due) -> pb.TableState:
    session, rounds, proposals = state.session, state.rounds, pit.proposals.shown()
    view = pb.TableState(
        table=session.table,
        status=session.status.current,
        next_status=session.status.next,
        round=rounds.id,
        due=due,
        dealer=session.dealer,
        next_dealer=None if session.next_dealer == session.dealer else session.next_dealer,
        seats=[_seat(rounds.current, number, seat) for number, seat in sorted(session.seats.taken.items())],
        settings=session.settings.current,
        halt=state.halt.shown(),
        irregularities=state.procedure.recent,
        overdue=state.prompts.overdue and state.halt.cause is None,
        last_result=rounds.last_result,
        queued=[_waiting(drawn, pb.FATE_QUEUE) for drawn in state.halt.queue],
        proposal=proposals[-1] if proposals else None,
        proposals=proposals,
    )
    if session.settings.rules.allows_crowd:
        view.crowd.CopyFrom(_crowd(rounds.current) if rounds.current else pb.CrowdState())
    aside = []
    if shoe := session.shoe:
        view.shoe.CopyFrom(
            pb.ShoeState(shoe=shoe.id, decks=shoe.decks, drawn=shoe.drawn, cut_card_out=shoe.cut_card_out)
        )
        view.shoe.continuous, view.shoe.can_be_kept = shoe.continuous, shoe.can_be_kept
        aside += [(drawn, pb.FATE_BURN) for drawn in shoe.recent_burns]
    if felt := rounds.felt:
        messages.fill_dealer_hand(view.dealer_hand, felt)
        if isinstance(felt, CommonFelt):
            messages.fill_common(view.common, felt)
        view.hole_read = felt.hole.read if felt.hole else 0
        aside += [(drawn, pb.FATE_BURN) for drawn in felt.burned]
        aside += [(felt.held, pb.FATE_HOLD)] if felt.held else []
    view.set_aside.extend(_waiting(drawn, fate) for drawn, fate in sorted(aside))
    return view


def positions(state: State, player: str) -> list[pb.PositionState]:
    round = state.rounds.current
    if round is None or not player:
        return []
    return [_position(state, round, place, player) for place in round.ledger.places_of(player)]


def _position(state: State, round: Round, place: Place, player: str) -> pb.PositionState:
    wagers, felt = round.ledger.at(place), round.felt
    view = pb.PositionState(player=player, seat=place.seat, behind=wagers[0].behind)
    for wager in wagers:
        wager.fill(view.wagers.add())
    if felt is None:
        return view
    position = felt.positions[place]
    messages.add_own_hands(view, position)
    for wager, shown in zip(wagers, view.wagers, strict=True):
        if wager.birth < len(position.box.hands):
            shown.hand = position.box.number_of(wager.birth)
    if position.offer:
        view.offer = messages.OFFERS[position.offer]
    if isinstance(felt, CommonFelt) and place in felt.chosen:
        view.chosen = messages.CHOICES[felt.chosen[place]]
    elif not place.player and place.seat in round.ahead:
        view.chosen = messages.CHOICES[round.ahead[place.seat].choice]
    if state.halt.cause is None and not state.out.backlog:
        view.offers.extend(messages.OFFERS[offer] for offer in round.offers_to(place))
        if hand := round.hand_asked(place):
            view.prompt = state.prompts.number
            view.choices.extend(messages.CHOICES[choice] for choice in round.choices(place, hand))
    return view


def _crowd(round: Round) -> pb.CrowdState:
    ledger = round.ledger
    view = pb.CrowdState(deciding=round.deciding, players=len(ledger.players))
    for seat, players in sorted((+ledger.crowd).items()):
        bets = {
            total.currency: amount for total, amount in (+ledger.totals).items() if total.crowd_on == seat
        }
        view.seats.add(seat=seat, players=players, bets=bets)
    return view


def _seat(round: Round | None, number: int, seat: Seat) -> pb.SeatState:
    view = pb.SeatState(seat=number, player=seat.player, ready=seat.ready)
    if round:
        for wager in round.ledger.of_seat(number):
            wager.fill(view.wagers.add())
        if round.felt and (box := round.felt.boxes.get(number)):
            messages.add_hands(view, box)
            if offer := round.felt.positions[Place(number)].offer:
                view.offer = messages.OFFERS[offer]
            view.void = box.void
    return view


def _waiting(drawn: Drawn, fate: pb.Fate.ValueType) -> pb.WaitingRead:
    return pb.WaitingRead(read=drawn.read, time_ms=drawn.time_ms, keyed=drawn.keyed, fate=fate)
