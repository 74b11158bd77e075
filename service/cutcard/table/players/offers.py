"""Insurance, even money and early surrender, offered to every position at once after the deal."""

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import LETTERS
from cutcard.blackjack.round.phases import OFFERS
from cutcard.blackjack.round.position import Place
from cutcard.blackjack.rules.choices import Offer
from cutcard.blackjack.rules.payouts import insurance_stake
from cutcard.phrases import either, listed, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.players import decisions, seating
from cutcard.table.rounds.round import Round
from cutcard.table.state import State

_FROM_MESSAGE = {number: offer for offer, number in messages.OFFERS.items()}


def answer(state: State, request: pb.AnswerOfferRequest) -> None:
    state.halt.require_running()
    round = state.rounds.require(request.round)
    place = seating.require_place(state, request.seat, request.player, by_dealer=request.by_dealer)
    if request.take_back and state.session.settings.engine.takes_entries_back:
        _take_back(state, round, place, by_dealer=request.by_dealer)
        return
    offer = _FROM_MESSAGE.get(request.offer)
    if offer is None:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("must-be-one-of", field="offer", valid=listed(*Offer)))
    offered, seat = round.offers_to(place), place.seat
    if not offered:
        raise state.rounds.not_due(
            phrase("no-offer-to-player") if place.player else phrase("no-offer-open", seat=seat)
        )
    if offer is not Offer.DECLINE and offer not in offered:
        others = either(*(each.phrase for each in offered))
        if place.player:
            why = phrase("not-offered-to-player", offered=others, given=offer.phrase)
        else:
            why = phrase("not-offered", seat=seat, offered=others, given=offer.phrase)
        raise Refused(pb.REASON_ILLEGAL_CHOICE, why)

    # Half of one minor unit is nothing, and no wallet is asked for that.
    stake = insurance_stake(round.ledger.bet_at(place).amount) if offer is Offer.INSURANCE else 0
    if stake:
        seating.require_not_blocked(state)
        wager = round.ledger.beside_bet(place, pb.WAGER_KIND_INSURANCE, stake, by_dealer=request.by_dealer)
        if not round.ledger.place(wager, wallet=state.session.settings.current.wallet):
            return
    take(state, place, offer, request.by_dealer)


def take(state: State, place: Place, offer: Offer, by_dealer: bool) -> None:
    _, felt = state.rounds.in_play()
    felt.answer(place, offer)
    if place.player:
        chosen = decisions.tell_chosen(state, place)
        chosen.hand, chosen.offer = 1, messages.OFFERS[offer]
        chosen.path = LETTERS.get(offer, "") if felt.rules.common else ""
    else:
        answered = pb.OfferAnswered(seat=place.seat, offer=messages.OFFERS[offer], by_dealer=by_dealer)
        state.out.add(pb.Event(offer_answered=answered))
    if not felt.offers:
        announce_closed(state)


def _take_back(state: State, round: Round, place: Place, *, by_dealer: bool) -> None:
    felt = round.felt
    position = felt.positions.get(place) if felt and felt.due is OFFERS and not round.offers_closed else None
    if felt is None or position is None or position.void or position.offer is None:
        raise state.rounds.not_due(phrase("no-answer-to-take-back", seat=place.seat))
    wagers = round.ledger.at(place)
    if place.player or not (by_dealer and all(wager.by_dealer for wager in wagers)):
        raise Refused(pb.REASON_FORBIDDEN, phrase("only-dealer-takes-back"))
    state.out.add(pb.Event(taken_back=pb.TakenBack(seat=place.seat, offer=messages.OFFERS[position.offer])))
    felt.take_back_answer(place)
    for wager in wagers:
        if wager.kind == pb.WAGER_KIND_INSURANCE:
            round.ledger.refund(wager, phrase("refund-taken-back"))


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
