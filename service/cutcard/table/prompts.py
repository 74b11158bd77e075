"""Asks for the one thing that is due: names the question, sets its timer, and words it for the dealer."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.hands import Total, is_blackjack, total
from cutcard.table import messages, needs, timers
from cutcard.table.box import Need
from cutcard.table.felt import Felt
from cutcard.table.state import State

_TEXT = {
    pb.DUE_KIND_SIGN_IN: "Sign in to deal.",
    pb.DUE_KIND_SHOE: "Load a new shoe.",
    pb.DUE_KIND_WALLET: "Wait: a stake is being confirmed.",
    pb.DUE_KIND_PEEK: "Peek for blackjack.",
    pb.DUE_KIND_REVEAL: "Turn the hole card.",
}


def ask(state: State) -> None:
    """A halt leaves the question standing, so that its prompt is good again afterwards."""
    if state.halt is not None:
        return
    need = needs.need(state)
    question = need, _progress(state, need)
    if question != state.question:
        state.question, state.prompt, state.overdue = question, state.sequence, False
        if state.notice_sequence != state.sequence:
            state.notice = ""
    timers.set_for(state, need)


def outline(state: State) -> tuple[object, ...]:
    """Changes whenever `due` would. It holds no wording, so that new wording replays to the same events."""
    if state.halt is not None:
        return state.halt_sequence, state.notice_sequence, state.round_id
    timer, round = state.timer, state.round
    return (
        state.prompt,
        state.notice_sequence,
        timer.id if timer and timer.wait in timers.DEADLINES else 0,
        len(needs.open_offers(round)) if round and round.felt and round.felt.offers else 0,
    )


def fill(due: pb.Due, state: State) -> None:
    due.round = state.round_id
    if state.halt is not None:
        due.kind, due.prompt = pb.DUE_KIND_RULING, state.halt_sequence
        notice = state.notice if state.notice_sequence == state.halt_sequence else ""
        due.text = f"{notice} Stop dealing and wait for the supervisor.".lstrip()
        return
    need, felt = state.question[0], state.felt
    due.kind, due.prompt = need.kind, state.prompt
    if need.seat:
        due.seat, due.hand = need.seat, need.hand
    if state.timer and state.timer.wait in timers.DEADLINES:
        due.deadline_ms = state.timer.deadline_ms
    text = _TEXT.get(need.kind) or (_in_play(due, state, felt) if felt else _before_the_deal(state, need))
    due.text = f"{state.notice} {text}" if state.notice else text


def _progress(state: State, need: Need) -> int:
    """Tells a question from the one before when both need the same thing."""
    if state.round is not None:
        return state.round.felt.moves if state.round.felt else state.rounds_opened
    if need is needs.BURN and state.shoe:
        return state.shoes_loaded << 32 | state.shoe.drawn << 16 | state.burns_due
    return state.status


def _before_the_deal(state: State, need: Need) -> str:
    if need == needs.BURN:
        return "Burn a card." if state.burns_due == 1 else f"Burn {state.burns_due} cards."
    if need == needs.BETS:
        return (
            "Betting is open."
            if state.settings.timers.betting_ms
            else "Take the bets, then close the betting."
        )
    return "The table is paused." if state.status == pb.TABLE_STATUS_PAUSED else "The table is closed."


def _in_play(due: pb.Due, state: State, felt: Felt) -> str:
    kind, seat, number = felt.need
    if kind == pb.DUE_KIND_OFFERS:
        return _offers(due, state)
    if kind == pb.DUE_KIND_END:
        return f"The dealer has {_dealer_has(felt)}. End the round."
    if not seat:
        due.face_down = felt.hole_card_due
        if due.face_down:
            return "Deal the hole card, face down."
        return (
            f"Draw a card: the dealer has {total(felt.dealer)}."
            if felt.dealer
            else "Deal the dealer's up card."
        )
    owner = f"{seat}, hand {number}" if len(felt.boxes[seat].hands) > 1 else seat
    if kind == pb.DUE_KIND_CARD:
        return f"Deal a card to seat {owner}."
    hand = felt.hand_in_turn
    due.total, due.soft = hand.points, hand.soft
    round, _ = state.in_play()
    legal = [choice for choice in messages.CHOICES if not needs.objection(round, felt, choice)]
    due.choices.extend([messages.CHOICES[choice] for choice in legal])
    return f"Wait for seat {owner}, on {Total(hand.points, hand.soft)}: {', '.join(legal)}."


def _offers(due: pb.Due, state: State) -> str:
    open_offers = needs.open_offers(state.in_play()[0])
    for seat, offers in open_offers.items():
        due.offers.add(seat=seat, offers=[messages.OFFERS[offer] for offer in offers])
    names = dict.fromkeys(offer.replace("_", " ") for offers in open_offers.values() for offer in offers)
    return f"Offer {' or '.join(names)}, and wait for the answers."


def _dealer_has(felt: Felt) -> str:
    dealer = total(felt.dealer)
    if is_blackjack(felt.dealer):
        return "blackjack"
    return f"bust with {dealer}" if dealer.points > 21 else str(dealer)
