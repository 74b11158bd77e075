"""Where each waiting card goes when a halt ends, as far as that can be told without looking at one."""

from collections.abc import Iterator, Sequence

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import DEALER, Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, phrase
from cutcard.table.pit.card_names import card_names
from cutcard.table.state import State


def where_they_go(
    state: State, fates: Sequence[tuple[Drawn, pb.Fate.ValueType]], *, halts_again: bool
) -> Iterator[Phrase]:
    dealt = [drawn for drawn, fate in fates if fate == pb.FATE_DEAL]
    if state.halt.has_misread and not (dealt and dealt[0].keyed):
        yield phrase("warning-nothing-keyed" if dealt else "warning-scan-again")
    names, places = card_names(state), _places(state)
    for drawn, fate in fates:
        card = names[drawn.read]
        if fate != pb.FATE_DEAL:
            yield phrase("effect-struck" if fate == pb.FATE_STRIKE else "effect-burned", card=card)
        elif halts_again:
            yield phrase("effect-waits-again", card=card)
        elif not drawn.card:
            halts_again = True
            yield phrase("effect-misread", card=card)
        else:
            yield phrase("effect-goes", card=card, where=next(places, phrase("goes-where-due")))


def _places(state: State) -> Iterator[Phrase]:
    """It ends where what is due starts to depend on the cards."""
    felt, due = state.rounds.felt, state.rounds.due
    if due.phase is Phase.BURN:
        yield from [phrase("goes-to-burn")] * state.session.burns_due
    elif felt and due.phase is not Phase.CARD:
        yield phrase("goes-nowhere")
    elif felt:
        seats = felt.to_deal or [due.seat]
        places = [_place(seat, common=felt.rules.common) for seat in seats]
        if felt.to_deal and felt.rules.hole_card != "none":
            places[-1] = phrase("goes-face-down")
        # A held card is dealt first.
        yield from places[bool(felt.held) :]


def _place(seat: int, *, common: bool) -> Phrase:
    if seat == DEALER:
        return phrase("goes-to-dealer")
    return phrase("goes-to-common") if common else phrase("goes-to-seat", seat=seat)
