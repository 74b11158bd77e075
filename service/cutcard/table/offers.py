"""Insurance, even money and early surrender, offered to all seats at once after the deal."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Offer
from cutcard.blackjack.rules.payouts import insurance_stake
from cutcard.table import messages, needs, seats, wagers
from cutcard.table.felt import OFFERS
from cutcard.table.refusal import Refusal
from cutcard.table.state import Round, State

_FROM_MESSAGE = {number: offer for offer, number in messages.OFFERS.items()}


def answer(state: State, request: pb.AnswerOfferRequest) -> None:
    needs.require_running(state)
    round = needs.require_round(state, request.round)
    seat = request.seat
    seats.require_own(state, seat, request.player, by_dealer=request.by_dealer)
    offer = _FROM_MESSAGE.get(request.offer)
    if offer is None:
        raise Refusal(pb.REASON_BAD_REQUEST, f"offer must be one of {', '.join(Offer)}")
    offered = needs.open_offers(round).get(seat)
    if offered is None:
        raise needs.not_due(state, f"no offer is open to seat {seat}")
    if offer is not Offer.DECLINE and offer not in offered:
        raise Refusal(pb.REASON_ILLEGAL_CHOICE, f"seat {seat} is offered {' or '.join(offered)}, not {offer}")

    # Half of one minor unit is nothing, and no wallet is asked for that.
    stake = insurance_stake(state.in_play()[1].boxes[seat].bet) if offer is Offer.INSURANCE else 0
    if stake:
        wager = wagers.beside_bet(round, seat, pb.WAGER_KIND_INSURANCE, request.by_dealer)
        wager.amount = stake
        if not wagers.place(state, round, wager):
            return
    take(state, seat, offer, request.by_dealer)


def take(state: State, seat: int, offer: Offer, by_dealer: bool) -> None:
    _, felt = state.in_play()
    felt.answer(seat, offer)
    answered = pb.OfferAnswered(seat=seat, offer=messages.OFFERS[offer], by_dealer=by_dealer)
    state.events.append(pb.Event(offer_answered=answered))
    if not felt.offers:
        announce_closed(state)


def close(state: State, round: Round) -> None:
    if needs.need(state) is not OFFERS:
        raise needs.not_due(state, "no offers are open")
    round.offers_closed = True


def decline_the_rest(state: State) -> None:
    _, felt = state.in_play()
    if felt.offers:
        felt.close_offers()
        announce_closed(state)


def announce_closed(state: State) -> None:
    state.events.append(pb.Event(offers_closed=pb.OffersClosed()))
