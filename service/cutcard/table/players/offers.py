"""Insurance, even money and early surrender, offered to all seats at once after the deal."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import OFFERS
from cutcard.blackjack.rules.choices import Offer
from cutcard.blackjack.rules.payouts import insurance_stake
from cutcard.phrases import either, listed, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.players import seating
from cutcard.table.rounds.round import Round
from cutcard.table.state import State

_FROM_MESSAGE = {number: offer for offer, number in messages.OFFERS.items()}


def answer(state: State, request: pb.AnswerOfferRequest) -> None:
    state.halt.require_running()
    round = state.rounds.require(request.round)
    seat = request.seat
    seating.require_own(state, seat, request.player, by_dealer=request.by_dealer)
    offer = _FROM_MESSAGE.get(request.offer)
    if offer is None:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("must-be-one-of", field="offer", valid=listed(*Offer)))
    offered = round.open_offers().get(seat)
    if offered is None:
        raise state.rounds.not_due(phrase("no-offer-open", seat=seat))
    if offer is not Offer.DECLINE and offer not in offered:
        others = either(*(each.phrase for each in offered))
        why = phrase("not-offered", seat=seat, offered=others, given=offer.phrase)
        raise Refused(pb.REASON_ILLEGAL_CHOICE, why)

    # Half of one minor unit is nothing, and no wallet is asked for that.
    stake = insurance_stake(state.rounds.in_play()[1].boxes[seat].bet) if offer is Offer.INSURANCE else 0
    if stake:
        seating.require_not_blocked(state)
        wager = round.ledger.beside_bet(seat, pb.WAGER_KIND_INSURANCE, stake, by_dealer=request.by_dealer)
        if not round.ledger.place(wager, wallet=state.session.settings.current.wallet):
            return
    take(state, seat, offer, request.by_dealer)


def take(state: State, seat: int, offer: Offer, by_dealer: bool) -> None:
    _, felt = state.rounds.in_play()
    felt.answer(seat, offer)
    answered = pb.OfferAnswered(seat=seat, offer=messages.OFFERS[offer], by_dealer=by_dealer)
    state.out.add(pb.Event(offer_answered=answered))
    if not felt.offers:
        announce_closed(state)


def close(state: State, round: Round) -> None:
    if round.due is not OFFERS:
        raise state.rounds.not_due(phrase("no-offers-open"))
    round.close_offers()


def decline_the_rest(state: State) -> None:
    _, felt = state.rounds.in_play()
    if felt.offers:
        felt.close_offers()
        announce_closed(state)


def announce_closed(state: State) -> None:
    state.out.add(pb.Event(offers_closed=pb.OffersClosed()))
