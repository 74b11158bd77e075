"""The prompt as a `Due` message, with what the dealer is to be told."""

from functools import cache
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import (
    BETS,
    BURN,
    DEALER_CARD,
    END,
    NOTHING,
    OFFERS,
    PAYOUTS,
    PEEK,
    REVEAL,
    RULING,
    SHOE,
    SIGN_IN,
    WALLET,
    Due,
    Phase,
)
from cutcard.blackjack.round.position import own
from cutcard.blackjack.rules.choices import Choice, is_free
from cutcard.blackjack.rules.hands import Total, is_blackjack, total
from cutcard.phrases import Phrase, either, listed, phrase
from cutcard.phrases.encoding import encode
from cutcard.table import messages
from cutcard.table.messages import CHOICES, KINDS, fill_path
from cutcard.table.prompts.timers import DEADLINES, WINDOWS
from cutcard.table.rounds.round import Round
from cutcard.table.session.session import Session
from cutcard.table.state import State


class _Question(NamedTuple):
    """All of a prompt that is the same in every round. Most are made once, and copied from then on."""

    text: Phrase
    message: pb.Due


def _ask(asked: Due, text: Phrase, *, face_down: bool = False) -> _Question:
    phase, seat, hand = asked
    message = pb.Due(kind=KINDS[phase], seat=seat, hand=hand, face_down=face_down, text_phrase=encode(text))
    return _Question(text, message)


_ALWAYS_THE_SAME = {
    SIGN_IN: _ask(SIGN_IN, phrase("do-sign-in")),
    SHOE: _ask(SHOE, phrase("do-load-shoe")),
    WALLET: _ask(WALLET, phrase("do-wait-for-wallet")),
    PEEK: _ask(PEEK, phrase("do-peek")),
    REVEAL: _ask(REVEAL, phrase("do-reveal")),
    PAYOUTS: _ask(PAYOUTS, phrase("do-wait-for-payouts")),
}
_HALTED = _ask(RULING, phrase("do-wait-for-supervisor"))
_CLOSED = _ask(NOTHING, phrase("do-nothing-closed"))
_PAUSED = _ask(NOTHING, phrase("do-nothing-paused"))
_WAIT_FOR_BETS = _ask(BETS, phrase("do-wait-for-bets"))
_TAKE_BETS = _ask(BETS, phrase("do-take-bets"))
_UP_CARD = _ask(DEALER_CARD, phrase("do-deal-up-card"))
_HOLE_CARD = _ask(DEALER_CARD, phrase("do-deal-hole-card"), face_down=True)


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
    halted = state.halt.cause is not None
    text, message = _HALTED if halted else _question(state)
    due.CopyFrom(message)
    due.prompt = state.halt.sequence if halted else prompts.number
    if round:
        due.round = round.id
    if procedure.orders.standing:
        due.orders.extend(procedure.orders.standing)
    if (led := procedure.leading(text)) is not text:
        due.text_phrase.CopyFrom(encode(led))
    if not halted and (timer := prompts.timer) and timer.wait in DEADLINES:
        due.deadline_ms = timer.deadline_ms
        if timer.wait in WINDOWS and (lag_ms := state.session.settings.timers.video_lag_ms):
            due.countdown_ms = timer.deadline_ms - lag_ms


def _question(state: State) -> _Question:
    asked, round = state.prompts.asked, state.rounds.current
    if question := _ALWAYS_THE_SAME.get(asked):
        return question
    if round is None or (felt := round.felt) is None:
        return _before_the_deal(state.session, asked)
    if asked.seat:
        return _of_the_crowd(asked, felt) if isinstance(felt, CommonFelt) else _of_a_seat(asked, round, felt)
    if asked is OFFERS:
        return _offers(round, felt)
    if asked is END:
        return _end(total(felt.dealer), is_blackjack(felt.dealer), felt.rules.dealer_22 == "push")
    if felt.hole_card_due:
        return _HOLE_CARD
    return _draw(total(felt.dealer)) if felt.dealer else _UP_CARD


def _before_the_deal(session: Session, asked: Due) -> _Question:
    if asked == BURN:
        return _ask(asked, phrase("do-burn", cards=session.burns_due))
    if asked == BETS:
        return _WAIT_FOR_BETS if session.settings.timers.betting_ms else _TAKE_BETS
    return _CLOSED if session.status.closed else _PAUSED


def _of_the_crowd(asked: Due, felt: CommonFelt) -> _Question:
    if asked.phase is Phase.CARD:
        return _ask(asked, phrase("do-deal-common"))
    question = _ask(asked, phrase("do-wait-for-step"))
    for box in felt.paths:
        if (turn := box.due()) and turn.phase is Phase.DECISION:
            fill_path(question.message.paths.add(), felt, box)
    return question


def _of_a_seat(asked: Due, round: Round, felt: Felt) -> _Question:
    phase, seat, number = asked
    hands, rules = felt.boxes[seat].hands, felt.rules
    if phase is Phase.CARD:
        return _deal_to(asked, len(hands) > 1)
    hand, legal = hands[number - 1], round.choices(own(seat), number)
    free = tuple([choice for choice in legal if is_free(rules, hand, choice)])
    return _wait_for(asked, len(hands) > 1, hand.points, hand.soft, legal, free)


@cache
def _deal_to(asked: Due, split: bool) -> _Question:
    return _ask(asked, phrase("do-deal", to=_place(asked, split)))


@cache
def _wait_for(
    asked: Due, split: bool, points: int, soft: bool, legal: tuple[Choice, ...], free: tuple[Choice, ...]
) -> _Question:
    choices = listed(*(phrase("free-choice", choice=c.phrase) if c in free else c.phrase for c in legal))
    by, on = _place(asked, split), Total(points, soft).phrase
    question = _ask(asked, phrase("do-wait-for-decision", by=by, total=on, choices=choices))
    question.message.total, question.message.soft = points, soft
    question.message.choices.extend(CHOICES[choice] for choice in legal)
    question.message.free_choices.extend(CHOICES[choice] for choice in free)
    return question


def _place(asked: Due, split: bool) -> Phrase:
    _, seat, hand = asked
    return phrase("seat-and-hand", seat=seat, hand=hand) if split else phrase("seat", seat=seat)


def _offers(round: Round, felt: Felt) -> _Question:
    open_offers = round.open_offers()
    every = (*open_offers.values(), *felt.crowd_offers.values())
    names = dict.fromkeys(offer.phrase for offers in every for offer in offers)
    question = _ask(OFFERS, phrase("do-offer", offers=either(*names)))
    for seat, offers in open_offers.items():
        question.message.offers.add(seat=seat, offers=[messages.OFFERS[offer] for offer in offers])
    for seat, offers in sorted(felt.crowd_offers.items()):
        question.message.crowd_offers.add(seat=seat, offers=[messages.OFFERS[offer] for offer in offers])
    return question


@cache
def _draw(dealer: Total) -> _Question:
    return _ask(DEALER_CARD, phrase("do-draw", total=dealer.phrase))


@cache
def _end(dealer: Total, blackjack: bool, pushes_on_22: bool) -> _Question:
    if blackjack:
        return _ask(END, phrase("do-end-blackjack"))
    if dealer.points == 22 and pushes_on_22:
        return _ask(END, phrase("do-end-22"))
    if dealer.points > 21:
        return _ask(END, phrase("do-end-bust", points=dealer.points))
    return _ask(END, phrase("do-end", total=dealer.phrase))
