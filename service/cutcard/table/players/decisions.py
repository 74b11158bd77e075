"""The players' decisions, one hand at a time."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.rules.choices import Choice, is_free, on_timeout
from cutcard.blackjack.rules.hands import Total
from cutcard.phrases import listed, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.players import seating
from cutcard.table.state import State

_FROM_MESSAGE = {number: choice for choice, number in messages.CHOICES.items()}


def decide(state: State, request: pb.DecideRequest) -> None:
    state.halt.require_running()
    choice = _FROM_MESSAGE.get(request.choice)
    if choice is None:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("must-be-one-of", field="choice", valid=listed(*Choice)))
    if request.prompt != state.prompts.number:
        why = phrase("stale-prompt", prompt=str(request.prompt), awaited=state.rounds.awaited)
        raise Refused(pb.REASON_STALE_PROMPT, why)
    phase, seat, _ = state.rounds.due
    if phase is not Phase.DECISION:
        raise state.rounds.not_due(phrase("no-decision-due"))
    seating.require_own(state, seat, request.player, by_dealer=request.by_dealer)
    round, felt = state.rounds.in_play()
    if objection := round.objection(choice):
        on = Total(felt.hand_in_turn.points, felt.hand_in_turn.soft)
        why = phrase("illegal-choice", seat=seat, choice=choice.phrase, total=on.phrase, why=objection)
        raise Refused(pb.REASON_ILLEGAL_CHOICE, why)

    to_pay = choice in (Choice.DOUBLE, Choice.SPLIT) and not is_free(felt.rules, felt.hand_in_turn, choice)
    if not to_pay or _stake(state, choice, request.by_dealer):
        make(state, choice, by_dealer=request.by_dealer)


def time_out(state: State) -> None:
    make(state, on_timeout(state.rounds.in_play()[1].hand_in_turn), timed_out=True)


def make(state: State, choice: Choice, *, by_dealer: bool = False, timed_out: bool = False) -> None:
    round, felt = state.rounds.in_play()
    _, seat, hand = felt.due
    round.decide(choice)
    decided = state.out.emit().decided
    decided.seat, decided.hand, decided.choice = seat, hand, messages.CHOICES[choice]
    decided.timed_out, decided.by_dealer = timed_out, by_dealer
    messages.add_hands(decided, felt.boxes[seat])


def _stake(state: State, choice: Choice, by_dealer: bool) -> bool:
    """True if the stake counts at once."""
    seating.require_not_blocked(state)
    round, felt = state.rounds.in_play()
    _, seat, hand = felt.due
    box = felt.boxes[seat]
    if choice is Choice.DOUBLE:
        kind, birth = pb.WAGER_KIND_DOUBLE, felt.hand_in_turn.birth
    else:
        kind, hand, birth = pb.WAGER_KIND_SPLIT, hand + 1, len(box.hands)
    wager = round.ledger.beside_bet(seat, kind, box.bet, by_dealer=by_dealer, hand=hand, birth=birth)
    return round.ledger.place(wager, wallet=state.session.settings.current.wallet)
