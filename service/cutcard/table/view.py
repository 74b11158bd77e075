"""The table as a supervisor may see it. No secret card is in it."""

from cutcard import v1 as pb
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
        seats=[_seat(rounds.current, number, seat) for number, seat in sorted(session.seats.taken.items())],
        settings=session.settings.current,
        halt=state.halt.cause,
        irregularities=state.procedure.recent,
        overdue=state.prompts.overdue and state.halt.cause is None,
        last_result=rounds.last_result,
        queued=[_waiting(drawn, pb.FATE_QUEUE) for drawn in state.halt.queue],
        proposal=proposals[-1] if proposals else None,
        proposals=proposals,
    )
    aside = []
    if shoe := session.shoe:
        view.shoe.CopyFrom(
            pb.ShoeState(shoe=shoe.id, decks=shoe.decks, drawn=shoe.drawn, cut_card_out=shoe.cut_card_out)
        )
        view.shoe.continuous = shoe.continuous
        aside += [(drawn, pb.FATE_BURN) for drawn in shoe.recent_burns]
    if felt := rounds.felt:
        messages.fill_dealer_hand(view.dealer_hand, felt)
        view.hole_read = felt.hole.read if felt.hole else 0
        aside += [(drawn, pb.FATE_BURN) for drawn in felt.burned]
        aside += [(felt.held, pb.FATE_HOLD)] if felt.held else []
    view.set_aside.extend(_waiting(drawn, fate) for drawn, fate in sorted(aside))
    return view


def _seat(round: Round | None, number: int, seat: Seat) -> pb.SeatState:
    view = pb.SeatState(seat=number, player=seat.player, ready=seat.ready)
    if round:
        for wager in round.ledger.of_seat(number):
            wager.fill(view.wagers.add())
        if round.felt and (box := round.felt.boxes.get(number)):
            messages.add_hands(view, box)
            view.offer = messages.OFFERS[box.offer] if box.offer else pb.OFFER_UNSPECIFIED
            view.void = box.void
    return view


def _waiting(drawn: Drawn, fate: pb.Fate.ValueType) -> pb.WaitingRead:
    return pb.WaitingRead(read=drawn.read, time_ms=drawn.time_ms, keyed=drawn.keyed, fate=fate)
