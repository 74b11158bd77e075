"""The players' decisions: a seat's in its turn, with the bets that follow it, or everyone's in a step."""

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import LETTERS
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.position import Place, own
from cutcard.blackjack.rules.choices import Choice, is_free, on_timeout
from cutcard.blackjack.rules.hands import Total
from cutcard.phrases import listed, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.players import seating
from cutcard.table.state import State

_FROM_MESSAGE = {number: choice for choice, number in messages.CHOICES.items()}
_KINDS = {Choice.DOUBLE: pb.WAGER_KIND_DOUBLE, Choice.SPLIT: pb.WAGER_KIND_SPLIT}
PAID_FOR = {kind: choice for choice, kind in _KINDS.items()}


def decide(state: State, request: pb.DecideRequest) -> None:
    state.halt.require_running()
    choice = require_choice(request.choice)
    if request.prompt != state.prompts.number:
        why = phrase("stale-prompt", prompt=str(request.prompt), awaited=state.rounds.awaited)
        raise Refused(pb.REASON_STALE_PROMPT, why)
    phase, seat, _ = state.rounds.due
    if phase is not Phase.DECISION:
        raise state.rounds.not_due(phrase("no-decision-due"))
    round, felt = state.rounds.in_play()
    if felt.rules.common:
        place = seating.require_place(state, seat, request.player, by_dealer=request.by_dealer)
    else:
        seating.require_own(state, seat, request.player, by_dealer=request.by_dealer)
        place = own(seat)
    if not (hand := round.hand_asked(place)):
        raise Refused(pb.REASON_NOT_DUE, phrase("nothing-to-decide"))
    require_allowed(state, place, hand, choice)
    take(state, place, choice, by_dealer=request.by_dealer)


def require_choice(given: pb.Choice.ValueType) -> Choice:
    if given not in _FROM_MESSAGE:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("must-be-one-of", field="choice", valid=listed(*Choice)))
    return _FROM_MESSAGE[given]


def require_allowed(state: State, place: Place, number: int, choice: Choice) -> None:
    round, felt = state.rounds.in_play()
    hand = felt.positions[place].box.hands[number - 1]
    if objection := round.objection(place, number, choice):
        on = Total(hand.points, hand.soft).phrase
        if place.player:
            why = phrase("illegal-common-choice", choice=choice.phrase, total=on, why=objection)
        else:
            why = phrase("illegal-choice", seat=place.seat, choice=choice.phrase, total=on, why=objection)
        raise Refused(pb.REASON_ILLEGAL_CHOICE, why)
    if choice in _KINDS and not is_free(felt.rules, hand, choice):
        seating.require_not_blocked(state)


def take(state: State, place: Place, choice: Choice, *, by_dealer: bool = False) -> None:
    """A choice that costs money is made when its stake counts."""
    _, felt = state.rounds.in_play()
    number, box = felt.hand_asked(place), felt.positions[place].box
    hand = box.hands[number - 1]
    if choice in _KINDS and not is_free(felt.rules, hand, choice):
        on = (number, hand.birth) if choice is Choice.DOUBLE else (number + 1, len(box.hands))
        if not _stake(state, place, choice, *on, by_dealer=by_dealer):
            return
    make(state, place, choice, by_dealer=by_dealer)


def time_out(state: State, place: Place) -> None:
    _, felt = state.rounds.in_play()
    hand = felt.positions[place].box.hands[felt.hand_asked(place) - 1]
    make(state, place, on_timeout(hand), timed_out=True)


def make(
    state: State, place: Place, choice: Choice, *, by_dealer: bool = False, timed_out: bool = False
) -> None:
    round, felt = state.rounds.in_play()
    number, box = felt.hand_asked(place), felt.positions[place].box
    followed = choice in _KINDS and not is_free(felt.rules, box.hands[number - 1], choice)
    round.decide(place, choice)
    if place.player:
        chosen = tell_chosen(state, place)
        chosen.hand, chosen.choice, chosen.timed_out = number, messages.CHOICES[choice], timed_out
        chosen.path = box.path + LETTERS[choice]
        return
    if state.out.watched:
        decided = state.out.emit().decided
        decided.seat, decided.hand, decided.choice = place.seat, number, messages.CHOICES[choice]
        decided.timed_out, decided.by_dealer = timed_out, by_dealer
        messages.add_hands(decided, box)
    if followed:
        _follow(state, place.seat, choice, number)


def tell_chosen(state: State, place: Place) -> pb.Chosen:
    round, _ = state.rounds.in_play()
    bet = round.ledger.bet_at(place)
    chosen = state.out.tell(bet.player, bet.operator, round.id).chosen
    chosen.seat = place.seat
    return chosen


def _follow(state: State, seat: int, choice: Choice, number: int) -> None:
    """The seat has doubled or split that hand. Each bet behind that is in it, and follows, stakes too."""
    round, felt = state.rounds.in_play()
    hands = felt.boxes[seat].hands
    decided = hands[number - 1].birth
    number += choice is Choice.SPLIT
    birth = hands[number - 1].birth

    def stake(place: Place) -> None:
        if _stake(state, place, choice, number, birth):
            felt.follow(place, choice, birth)

    behind = felt.behind(seat).items()
    in_hand = (place for place, position in behind if decided not in position.outside)
    state.out.for_each([place for place in in_hand if (place, choice) not in round.skipped], stake)


def _stake(
    state: State, place: Place, choice: Choice, hand: int, birth: int, *, by_dealer: bool = False
) -> bool:
    """True if the stake counts at once."""
    round, felt = state.rounds.in_play()
    amount = felt.positions[place].bet.amount
    wager = round.ledger.beside_bet(
        place, _KINDS[choice], amount, by_dealer=by_dealer, hand=hand, birth=birth
    )
    return round.ledger.place(wager, wallet=state.session.settings.current.wallet)
