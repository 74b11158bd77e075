"""The table's own objects as messages. Only cards that are face up get into them."""

from cutcard import v1 as pb
from cutcard.game.choices import Choice, Offer
from cutcard.game.hands import total
from cutcard.game.payouts import Outcome
from cutcard.table.box import Box, Hand
from cutcard.table.felt import Felt
from cutcard.table.state import Wager

CHOICES = {choice: pb.Choice.Value(f"CHOICE_{choice.name}") for choice in Choice}
OFFERS = {offer: pb.Offer.Value(f"OFFER_{offer.name}") for offer in Offer}
OUTCOMES = {outcome: pb.Outcome.Value(f"OUTCOME_{outcome.name}") for outcome in Outcome}


def hand(box: Box, hand: Hand) -> pb.Hand:
    message = pb.Hand(cards=hand.cards, reads=hand.reads, total=hand.points, stake=box.bet)
    # Most hands are none of these, and a field that is left alone costs nothing.
    if hand.soft:
        message.soft = True
        message.blackjack = hand.blackjack
    elif hand.points > 21:
        message.bust = True
    if hand.doubled:
        message.doubled = True
        message.stake = 2 * box.bet
    elif hand.surrendered:
        message.surrendered = True
    return message


def hands(box: Box) -> list[pb.Hand]:
    return [hand(box, each) for each in box.hands]


def dealer_hand(felt: Felt) -> pb.Hand:
    points, soft = total(felt.dealer)
    return pb.Hand(
        cards=felt.dealer,
        reads=felt.dealer_reads,
        total=points,
        soft=soft,
        blackjack=points == 21 and len(felt.dealer) == 2,
        bust=points > 21,
        face_down=felt.hole is not None,
    )


def mended(felt: Felt) -> pb.Event:
    seats = [pb.SeatHands(seat=seat, hands=hands(box), void=box.void) for seat, box in felt.boxes.items()]
    return pb.Event(round_mended=pb.RoundMended(dealer_hand=dealer_hand(felt), seats=seats))


def set_aside(read: int, fate: pb.Fate.ValueType, cause: str) -> pb.Event:
    return pb.Event(card_set_aside=pb.CardSetAside(read=read, fate=fate, cause=cause))


def wager(wager: Wager) -> pb.Wager:
    return pb.Wager(
        id=wager.id,
        seat=wager.seat,
        hand=wager.hand,
        player=wager.player,
        kind=wager.kind,
        currency=wager.currency,
        amount=wager.amount,
        state=wager.state,
        reason=wager.reason,
        by_dealer=wager.by_dealer,
    )
