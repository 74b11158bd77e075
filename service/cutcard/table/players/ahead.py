"""A seat's first decision, given while earlier seats play. It is secret until the turn comes."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.position import Place
from cutcard.blackjack.rules.choices import Choice
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.players import decisions, seating
from cutcard.table.rounds.round import Round
from cutcard.table.state import State


def decide(state: State, request: pb.DecideAheadRequest) -> None:
    state.halt.require_running()
    round, seat = state.rounds.require(request.round), request.seat
    if not state.session.settings.engine.knows_positions:
        raise Refused(pb.REASON_NOT_DUE, phrase("engine-lacks-positions"))
    seating.require_own(state, seat, request.player, by_dealer=False)
    choice = decisions.require_choice(request.choice) if request.choice else None
    if not _has_first_decision(round, seat):
        raise state.rounds.not_due(phrase("no-first-decision", seat=seat))
    if choice:
        decisions.require_allowed(state, Place(seat), 1, choice)
    _plan(state, round, seat, choice)


def take_effect(state: State, round: Round, seat: int) -> None:
    choice = round.ahead[seat].choice
    round.plan_ahead(seat, None)
    decisions.take(state, Place(seat), choice)


def drop_outdated(state: State, round: Round) -> None:
    """After a correction."""
    for seat, ahead in sorted(round.ahead.items()):
        if seat in round.ledger.seats and ahead.cards != round.first_cards(seat):
            _plan(state, round, seat, None)


def _has_first_decision(round: Round, seat: int) -> bool:
    felt = round.felt
    if felt is None or not felt.dealt or felt.turns_over or seat not in round.ledger.seats:
        return False
    box = felt.boxes[seat]
    paying = not felt.offers and round.ledger.is_pending(Place(seat))
    untouched = len(box.hands) == 1 and len(box.hands[0].cards) == 2
    return untouched and not paying and box.due() == (Phase.DECISION, seat, 1)


def _plan(state: State, round: Round, seat: int, choice: Choice | None) -> None:
    round.plan_ahead(seat, choice)
    chosen = decisions.tell_chosen(state, Place(seat))
    chosen.hand, chosen.ahead = 1, True
    if choice:
        chosen.choice = messages.CHOICES[choice]
