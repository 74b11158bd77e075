"""The players' decisions, one hand at a time."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Choice, on_timeout
from cutcard.blackjack.rules.hands import Total
from cutcard.table import messages, needs, seats, wagers
from cutcard.table.refusal import Refusal
from cutcard.table.state import State

_FROM_MESSAGE = {number: choice for choice, number in messages.CHOICES.items()}


def decide(state: State, request: pb.DecideRequest) -> None:
    needs.require_running(state)
    choice = _FROM_MESSAGE.get(request.choice)
    if choice is None:
        raise Refusal(pb.REASON_BAD_REQUEST, f"choice must be one of {', '.join(Choice)}")
    kind, seat, _ = needs.need(state)
    if request.prompt != state.prompt:
        raise Refusal(
            pb.REASON_STALE_PROMPT,
            f"prompt {request.prompt} is not open: the table waits for {needs.in_words(kind, seat)}",
        )
    if kind != pb.DUE_KIND_DECISION:
        raise needs.not_due(state, "no decision is due")
    seats.require_own(state, seat, request.player, by_dealer=request.by_dealer)
    if objection := needs.objection(*state.in_play(), choice):
        hand = state.in_play()[1].hand_in_turn
        on = Total(hand.points, hand.soft)
        raise Refusal(pb.REASON_ILLEGAL_CHOICE, f"seat {seat} cannot {choice} on {on}: {objection}")

    if choice not in (Choice.DOUBLE, Choice.SPLIT) or _stake(state, choice, request.by_dealer):
        make(state, choice, by_dealer=request.by_dealer)


def time_out(state: State) -> None:
    make(state, on_timeout(state.in_play()[1].hand_in_turn), timed_out=True)


def make(state: State, choice: Choice, *, by_dealer: bool = False, timed_out: bool = False) -> None:
    round, felt = state.in_play()
    _, seat, hand = felt.need
    box = felt.boxes[seat]
    felt.decide(choice)
    round.unpaid.clear()
    if choice is Choice.SPLIT:
        places = {each.birth: place for place, each in enumerate(box.hands, 1)}
        for wager in round.wagers:
            if wager.seat == seat:
                wager.hand = places[wager.birth]
    decided = state.emit().decided
    decided.seat, decided.hand, decided.choice = seat, hand, messages.CHOICES[choice]
    decided.timed_out, decided.by_dealer = timed_out, by_dealer
    messages.add_hands(decided, box)


def _stake(state: State, choice: Choice, by_dealer: bool) -> bool:
    round, felt = state.in_play()
    _, seat, hand = felt.need
    if choice is Choice.DOUBLE:
        wager = wagers.beside_bet(round, seat, pb.WAGER_KIND_DOUBLE, by_dealer)
        wager.hand, wager.birth = hand, felt.hand_in_turn.birth
    else:
        wager = wagers.beside_bet(round, seat, pb.WAGER_KIND_SPLIT, by_dealer)
        wager.hand, wager.birth = hand + 1, len(felt.boxes[seat].hands)
    return wagers.place(state, round, wager)
