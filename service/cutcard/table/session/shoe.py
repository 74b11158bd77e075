"""The count of the cards that have left a shoe."""

from collections import deque
from dataclasses import dataclass, field
from typing import Self

from cutcard import v1 as pb
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.cards import DECK, Card
from cutcard.table.messages import drawn_from_proto, drawn_to_proto
from cutcard.table.output import Output
from cutcard.table.session.physical_cards import PhysicalCards

_BURNS_SHOWN = 32
_DECK_SIZE = len(DECK)
_no_cards = dict.fromkeys(DECK, 0).copy


@dataclass(slots=True)
class Shoe:
    out: Output
    id: str
    decks: int
    drawn: int = 0
    burned: int = 0
    cut_card_out: bool = False
    # Only the dealer has said so, and may take it back.
    can_be_kept: bool = False
    copies: dict[Card, int] = field(default_factory=_no_cards)
    # Of those copies, the ones that were put away unseen. What a ruling says may rest only on the others.
    unseen: dict[Card, int] = field(default_factory=_no_cards)
    # Cards burned off the felt since the last round ended. Those burned on it are in `Felt.burned`.
    recent_burns: deque[Drawn] = field(default_factory=lambda: deque(maxlen=_BURNS_SHOWN))
    # A continuous shuffler takes the cards back after each round.
    continuous: bool = False
    physical: PhysicalCards = field(default_factory=PhysicalCards)

    @property
    def left(self) -> int:
        return self.decks * _DECK_SIZE - self.drawn

    def holds(self, card: Card) -> bool:
        return self.left > 0 and (not card or self.copies[card] < self.decks)

    def draw(self, card: Card, count: int = 1) -> None:
        """A count of -1 takes back a read that was false."""
        self.drawn += count
        if card:
            self.copies[card] += count

    def reach_cut_card(self, source: str, *, can_be_kept: bool = False) -> None:
        self.can_be_kept &= can_be_kept
        if not (self.cut_card_out or self.continuous):
            self.cut_card_out, self.can_be_kept = True, can_be_kept
            self.out.add(pb.Event(cut_card_reached=pb.CutCardReached(source=source)))

    def keep(self) -> None:
        self.cut_card_out = self.can_be_kept = False
        self.out.add(pb.Event(taken_back=pb.TakenBack(cut_card=True)))

    def burn(self, drawn: Drawn) -> None:
        """For a card that has been drawn, and is not on the felt."""
        self._count_burn(drawn.card, 1)
        self.recent_burns.append(drawn)

    def strike_burn(self, drawn: Drawn) -> None:
        self._count_burn(drawn.card, -1)
        self.draw(drawn.card, -1)
        self.recent_burns.remove(drawn)

    def end_round(self, burned: list[Drawn], never_turned: Drawn | None) -> None:
        for drawn in burned:
            self._count_burn(drawn.card, 1)
        if never_turned:
            self.unseen[never_turned.card] += 1
        self.recent_burns.clear()
        self.physical.end_round()
        if self.continuous:
            self.drawn, self.burned, self.copies, self.unseen = 0, 0, _no_cards(), _no_cards()
            self.physical.put_back()

    def save(self, snapshot: pb.Snapshot) -> None:
        shoe = snapshot.shoe
        shoe.id, shoe.decks, shoe.drawn, shoe.burned = self.id, self.decks, self.drawn, self.burned
        shoe.cut_card_out, shoe.continuous = self.cut_card_out, self.continuous
        shoe.can_be_kept = self.can_be_kept
        self.physical.save(shoe)
        shoe.copies, shoe.unseen = bytes(self.copies.values()), bytes(self.unseen.values())
        snapshot.burned.extend(drawn_to_proto(drawn) for drawn in self.recent_burns)

    @classmethod
    def restored(cls, out: Output, snapshot: pb.Snapshot) -> Self:
        saved = snapshot.shoe
        copies, unseen = (dict(zip(DECK, counts, strict=True)) for counts in (saved.copies, saved.unseen))
        shoe = cls(
            out, saved.id, saved.decks, saved.drawn, saved.burned, saved.cut_card_out, saved.can_be_kept
        )
        shoe.copies, shoe.unseen = copies, unseen
        shoe.continuous, shoe.physical = saved.continuous, PhysicalCards.restored(saved)
        shoe.recent_burns.extend(drawn_from_proto(drawn) for drawn in snapshot.burned)
        return shoe

    def _count_burn(self, card: Card, count: int) -> None:
        self.burned += count
        if card:
            self.unseen[card] += count
