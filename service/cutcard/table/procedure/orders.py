"""What the dealer must do with the cards and chips that are already out. The table cannot see it done.

So an order stands until the dealer says so, draws a card that is due, or ends the round.
"""

from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.blackjack.round.steps import Drawn
from cutcard.phrases import Phrase, led_by, phrase
from cutcard.phrases.encoding import decode, encode
from cutcard.table.output import Output
from cutcard.table.procedure.halt import MAX_QUEUED_READS
from cutcard.table.procedure.irregularities import MISREAD
from cutcard.table.session.settings import Settings

_MAX_STANDING = MAX_QUEUED_READS + 10
_MAX_IN_A_PROMPT = 3


class Orders:
    def __init__(self, out: Output, settings: Settings) -> None:
        self.standing: list[pb.Order] = []
        self._out = out
        self._settings = settings

    def leading(self, due: Phrase) -> Phrase:
        """The orders in words, and then what is due."""
        if len(self.standing) > _MAX_IN_A_PROMPT:
            return led_by(phrase("order-many", orders=len(self.standing)), due)
        for order in reversed(self.standing):
            due = led_by(decode(order.text_phrase), due)
        return due

    def is_fresh(self, drawn: Drawn) -> bool:
        """The dealer has drawn it this moment."""
        return drawn.read == self._out.sequence and not drawn.keyed

    def name(self, drawn: Drawn, *, held: bool = False) -> Phrase:
        """How the dealer knows a card that has been out for a while."""
        if held:
            return phrase("order-held-card")
        return phrase("order-keyed-card") if drawn.keyed else phrase("order-waiting-card")

    def give(self, kind: pb.OrderKind.ValueType, text: Phrase, read: int = 0, code: str = "") -> pb.Order:
        order = pb.Order(
            kind=kind, sequence=self._out.sequence, text_phrase=encode(text), read=read, irregularity=code
        )
        if self._settings.engine.gives_orders:
            self.drop(lambda old: _replaces(order, old))
            self.standing = [*self.standing, order][-_MAX_STANDING:]
        return order

    def keep_waiting(self, cards: int) -> None:
        self.give(pb.ORDER_KIND_KEEP, phrase("order-keep-waiting", cards=cards))

    def settle(self, result: pb.RoundResult) -> None:
        """For the wagers that the dealer entered, whose chips are on the felt."""
        chips = [_chips(each) for seat in result.seats for each in seat.payouts if each.wager.by_dealer]
        if chips:
            order = self.give(pb.ORDER_KIND_SETTLE, phrase("order-settle"))
            order.round = result.round
            order.chips.extend(chips)

    def follow_amendment(self, after: pb.RoundResult) -> None:
        if any(order.round == after.round for order in self.standing):
            self.settle(after)

    def forget_misread(self) -> None:
        """A supervisor has said which card it was."""
        self.drop(lambda order: order.irregularity == MISREAD.code)

    def end_halt(self, *, scan_again: bool) -> None:
        unread = [order.read for order in self.standing if order.irregularity == MISREAD.code]
        self.drop(lambda order: order.kind in (pb.ORDER_KIND_KEEP, pb.ORDER_KIND_NOTE) and not order.read)
        for read in unread:
            if scan_again:
                self.give(pb.ORDER_KIND_SCAN, phrase("order-scan-again"), read)
            else:
                self.give(pb.ORDER_KIND_KEEP, phrase("order-hand-in-unread"), read)

    def confirm(self, up_to: int, *, halted: bool) -> None:
        """What is kept for a supervisor is not done with until they have ruled."""
        self.drop(lambda order: order.sequence <= up_to and not (halted and order.kind == pb.ORDER_KIND_KEEP))

    def carried_out(self, kind: pb.OrderKind.ValueType | None = None) -> None:
        """Those of earlier records: all, or all of one kind."""
        if self.standing:
            self.drop(lambda order: order.sequence < self._out.sequence and kind in (None, order.kind))

    def drop(self, which: Callable[[pb.Order], bool] = lambda order: True) -> None:
        self.standing = [order for order in self.standing if not which(order)]

    def follow_engine(self) -> None:
        if self.standing and not self._settings.engine.gives_orders:
            self.drop()


def _replaces(new: pb.Order, old: pb.Order) -> bool:
    """A card has one order. Of those for no card there is one of a kind, and one KEEP for each cause."""
    if new.read or old.read:
        return new.read == old.read
    return new.kind == old.kind and (new.kind != pb.ORDER_KIND_KEEP or new.irregularity == old.irregularity)


def _chips(payout: pb.Payout) -> pb.Chips:
    wager = payout.wager
    return pb.Chips(
        seat=wager.seat,
        hand=wager.hand,
        kind=wager.kind,
        side_bet=wager.side_bet,
        side_bet_title=wager.side_bet_title,
        net=payout.amount - wager.amount,
        currency=wager.currency,
        decimal_places=wager.decimal_places if wager.HasField("decimal_places") else None,
    )
