"""Each card that a ruling can be about, named as the screen shows it. A secret card is named by its place."""

from collections.abc import Iterator

from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.rules.cards import face
from cutcard.phrases import Phrase, phrase
from cutcard.table.state import State


def card_names(state: State) -> dict[int, Phrase]:
    """By read, in the order of the reads."""
    felt, shoe = state.rounds.felt, state.session.shoe
    names = dict(_on_felt(felt)) if felt else {}
    burned = sorted([*(shoe.recent_burns if shoe else ()), *(felt.burned if felt else ())])
    for number, drawn in enumerate(burned, 1):
        names[drawn.read] = phrase("the-burned-card", number=number)
    for number, drawn in enumerate(state.halt.queue, 1):
        names[drawn.read] = phrase("the-keyed-card" if drawn.keyed else "the-waiting-card", number=number)
    return dict(sorted(names.items()))


def _on_felt(felt: Felt) -> Iterator[tuple[int, Phrase]]:
    if isinstance(felt, CommonFelt):
        for number, drawn in enumerate(felt.run, 1):
            yield drawn.read, phrase("the-common-card", card=face(drawn.card), number=number)
    else:
        for seat, box in felt.boxes.items():
            for number, hand in enumerate(box.hands, 1):
                place = phrase("seat-and-hand", seat=seat, hand=number)
                place = place if len(box.hands) > 1 else phrase("seat", seat=seat)
                for read, card in zip(hand.reads, hand.cards, strict=True):
                    yield read, phrase("the-seats-card", card=face(card), place=place)
    for read, card in zip(felt.dealer_reads, felt.dealer, strict=True):
        yield read, phrase("the-dealers-card", card=face(card))
    if felt.hole:
        yield felt.hole.read, phrase("the-hole-card")
    if felt.held:
        yield felt.held.read, phrase("the-held-card")
