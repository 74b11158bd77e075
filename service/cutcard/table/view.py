"""The table as a supervisor may see it. No secret card is in it."""

from cutcard import v1 as pb
from cutcard.table import messages
from cutcard.table.shoe import Drawn
from cutcard.table.state import Seat, State


def table_state(state: State, due: pb.Due) -> pb.TableState:
    view = pb.TableState(
        table=state.table,
        status=state.status,
        next_status=state.next_status,
        round=state.round_id,
        due=due,
        dealer=state.dealer,
        seats=[_seat(state, number, seat) for number, seat in sorted(state.seats.items())],
        settings=state.settings,
        halt=state.halt,
        irregularities=state.slips,
        overdue=state.overdue and state.halt is None,
        last_result=state.last_result,
        queued=[_waiting(drawn, pb.FATE_QUEUE) for drawn in state.queue],
        proposal=state.proposal,
    )
    if shoe := state.shoe:
        view.shoe.CopyFrom(
            pb.ShoeState(shoe=shoe.id, decks=shoe.decks, drawn=shoe.drawn, cut_card_out=shoe.cut_card_out)
        )
    aside = [(drawn, pb.FATE_BURN) for drawn in state.burned]
    if felt := state.felt:
        messages.fill_dealer_hand(view.dealer_hand, felt)
        view.hole_read = felt.hole.read if felt.hole else 0
        aside += [(drawn, pb.FATE_BURN) for drawn in felt.burned]
        aside += [(felt.held, pb.FATE_HOLD)] if felt.held else []
    view.set_aside.extend(_waiting(drawn, fate) for drawn, fate in sorted(aside))
    return view


def _seat(state: State, number: int, seat: Seat) -> pb.SeatState:
    view = pb.SeatState(seat=number, player=seat.player, ready=seat.ready)
    if round := state.round:
        for wager in round.wagers:
            if wager.seat == number:
                messages.fill_wager(view.wagers.add(), wager)
        if round.felt and (box := round.felt.boxes.get(number)):
            messages.add_hands(view, box)
            view.offer = messages.OFFERS[box.offer] if box.offer else pb.OFFER_UNSPECIFIED
            view.void = box.void
    return view


def _waiting(drawn: Drawn, fate: pb.Fate.ValueType) -> pb.WaitingRead:
    return pb.WaitingRead(read=drawn.read, time_ms=drawn.time_ms, keyed=drawn.keyed, fate=fate)
