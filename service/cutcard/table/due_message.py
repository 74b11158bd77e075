"""The prompt as a `Due` message, with what the dealer is to be told."""

from functools import cache

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.position import Place
from cutcard.blackjack.rules.choices import Choice, is_free
from cutcard.blackjack.rules.hands import Total, is_blackjack, total
from cutcard.phrases import Phrase, either, listed, phrase
from cutcard.phrases.encoding import encode
from cutcard.table.messages import CHOICES, KINDS, OFFERS, fill_path
from cutcard.table.prompts.timers import DEADLINES, WINDOWS
from cutcard.table.rounds.round import Round
from cutcard.table.session.session import Session
from cutcard.table.state import State

_ALWAYS_THE_SAME = {
    Phase.SIGN_IN: phrase("do-sign-in"),
    Phase.SHOE: phrase("do-load-shoe"),
    Phase.WALLET: phrase("do-wait-for-wallet"),
    Phase.PEEK: phrase("do-peek"),
    Phase.REVEAL: phrase("do-reveal"),
    Phase.PAYOUTS: phrase("do-wait-for-payouts"),
}


def outline(state: State) -> tuple[object, ...]:
    """Changes whenever the message would. It holds no wording, so new wording replays to the same events."""
    standing = state.procedure.orders.standing
    orders = [(order.sequence, order.kind, order.read) for order in standing] if standing else None
    if state.halt.cause is not None:
        return state.halt.sequence, state.procedure.remedy_sequence, state.rounds.id, orders
    timer, round = state.prompts.timer, state.rounds.current
    return (
        state.prompts.number,
        orders,
        state.procedure.remedy_sequence,
        timer.id if timer and timer.wait in DEADLINES else 0,
        len(round.open_offers()) if round and round.felt and round.felt.offers else 0,
    )


def fill(due: pb.Due, state: State) -> None:
    round, procedure, prompts = state.rounds.current, state.procedure, state.prompts
    if round:
        due.round = round.id
    if procedure.orders.standing:
        due.orders.extend(procedure.orders.standing)
    if state.halt.cause is not None:
        due.kind, due.prompt = pb.DUE_KIND_RULING, state.halt.sequence
        due.text_phrase.CopyFrom(encode(procedure.leading(phrase("do-wait-for-supervisor"))))
        return
    phase, seat, hand = prompts.asked
    due.kind, due.prompt = KINDS[phase], prompts.number
    if seat:
        due.seat, due.hand = seat, hand
    if prompts.timer and prompts.timer.wait in DEADLINES:
        due.deadline_ms = prompts.timer.deadline_ms
        if prompts.timer.wait in WINDOWS and (lag_ms := state.session.settings.current.timers.video_lag_ms):
            due.countdown_ms = due.deadline_ms - lag_ms
    text = _ALWAYS_THE_SAME.get(phase) or (
        _in_play(due, round, round.felt) if round and round.felt else _before_the_deal(state.session, phase)
    )
    due.text_phrase.CopyFrom(encode(procedure.leading(text)))


def _before_the_deal(session: Session, phase: Phase) -> Phrase:
    if phase is Phase.BURN:
        return phrase("do-burn", cards=session.burns_due)
    if phase is Phase.BETS:
        timed = session.settings.current.timers.betting_ms
        return phrase("do-wait-for-bets") if timed else phrase("do-take-bets")
    return phrase("do-nothing-closed") if session.status.closed else phrase("do-nothing-paused")


def _in_play(due: pb.Due, round: Round, felt: Felt) -> Phrase:
    phase, seat, number = felt.due
    if seat and isinstance(felt, CommonFelt):
        if phase is Phase.CARD:
            return phrase("do-deal-common")
        for box in felt.paths:
            if (turn := box.due()) and turn.phase is Phase.DECISION:
                fill_path(due.paths.add(), felt, box)
        return phrase("do-wait-for-step")
    if seat:
        place = seat, number if len(felt.boxes[seat].hands) > 1 else 0
        if phase is Phase.CARD:
            return _deal_to(*place)
        hand = felt.hand_in_turn
        due.total, due.soft = hand.points, hand.soft
        legal = tuple(choice for choice in CHOICES if not round.objection(Place(seat), number, choice))
        due.choices.extend([CHOICES[choice] for choice in legal])
        free = tuple(choice for choice in legal if is_free(felt.rules, hand, choice))
        due.free_choices.extend([CHOICES[choice] for choice in free])
        return _wait_for(*place, Total(hand.points, hand.soft), legal, free)
    if phase is Phase.OFFERS:
        return _offers(due, round, felt)
    if phase is Phase.END:
        return _end(felt)
    if felt.hole_card_due:
        due.face_down = True
        return phrase("do-deal-hole-card")
    return phrase("do-draw", total=total(felt.dealer).phrase) if felt.dealer else phrase("do-deal-up-card")


# There are only so many of these, and one is needed for nearly every input.
@cache
def _deal_to(seat: int, hand: int) -> Phrase:
    return phrase("do-deal", to=_place(seat, hand))


@cache
def _wait_for(seat: int, hand: int, on: Total, legal: tuple[Choice, ...], free: tuple[Choice, ...]) -> Phrase:
    choices = listed(*(phrase("free-choice", choice=c.phrase) if c in free else c.phrase for c in legal))
    return phrase("do-wait-for-decision", by=_place(seat, hand), total=on.phrase, choices=choices)


def _place(seat: int, hand: int) -> Phrase:
    return phrase("seat-and-hand", seat=seat, hand=hand) if hand else phrase("seat", seat=seat)


def _offers(due: pb.Due, round: Round, felt: Felt) -> Phrase:
    open_offers = round.open_offers()
    for seat, offers in open_offers.items():
        due.offers.add(seat=seat, offers=[OFFERS[offer] for offer in offers])
    for seat, offers in sorted(felt.crowd_offers.items()):
        due.crowd_offers.add(seat=seat, offers=[OFFERS[offer] for offer in offers])
    every = (*open_offers.values(), *felt.crowd_offers.values())
    names = dict.fromkeys(offer.phrase for offers in every for offer in offers)
    return phrase("do-offer", offers=either(*names))


def _end(felt: Felt) -> Phrase:
    dealer = total(felt.dealer)
    if is_blackjack(felt.dealer):
        return phrase("do-end-blackjack")
    if dealer.points == 22 and felt.rules.dealer_22 == "push":
        return phrase("do-end-22")
    if dealer.points > 21:
        return phrase("do-end-bust", points=dealer.points)
    return phrase("do-end", total=dealer.phrase)
