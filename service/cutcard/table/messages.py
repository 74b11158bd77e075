"""The table's own objects as messages. Only cards that are face up get into them."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.hands import total
from cutcard.blackjack.rules.payouts import Outcome
from cutcard.table.box import Box, Hand
from cutcard.table.felt import Felt
from cutcard.table.state import Wager

CHOICES = {choice: pb.Choice.Value(f"CHOICE_{choice.name}") for choice in Choice}
OFFERS = {offer: pb.Offer.Value(f"OFFER_{offer.name}") for offer in Offer}
OUTCOMES = {outcome: pb.Outcome.Value(f"OUTCOME_{outcome.name}") for outcome in Outcome}


def fill_hand(into: pb.Hand, box: Box, hand: Hand) -> None:
    """Sets only the fields that differ from their defaults: this runs for every card."""
    into.cards.extend(hand.cards)
    into.reads.extend(hand.reads)
    into.total = hand.points
    into.stake = 2 * box.bet if hand.doubled else box.bet
    if hand.soft:
        into.soft = True
        into.blackjack = hand.blackjack
    elif hand.points > 21:
        into.bust = True
    if hand.doubled:
        into.doubled = True
    elif hand.surrendered:
        into.surrendered = True


def add_hands(into: pb.Decided | pb.SeatHands | pb.SeatResult | pb.SeatState, box: Box) -> None:
    for hand in box.hands:
        fill_hand(into.hands.add(), box, hand)


def fill_dealer_hand(into: pb.Hand, felt: Felt) -> None:
    points, soft = total(felt.dealer)
    into.cards.extend(felt.dealer)
    into.reads.extend(felt.dealer_reads)
    into.total = points
    if soft:
        into.soft = True
        into.blackjack = points == 21 and len(felt.dealer) == 2
    elif points > 21:
        into.bust = True
    if felt.hole:
        into.face_down = True


def mended(felt: Felt) -> pb.Event:
    event = pb.Event()
    fill_dealer_hand(event.round_mended.dealer_hand, felt)
    for seat, box in felt.boxes.items():
        add_hands(event.round_mended.seats.add(seat=seat, void=box.void), box)
    return event


def set_aside(read: int, fate: pb.Fate.ValueType, cause: str) -> pb.Event:
    return pb.Event(card_set_aside=pb.CardSetAside(read=read, fate=fate, cause=cause))


def fill_wager(into: pb.Wager, wager: Wager) -> None:
    into.id = wager.id
    into.seat = wager.seat
    into.hand = wager.hand
    into.player = wager.player
    into.kind = wager.kind
    into.currency = wager.currency
    into.amount = wager.amount
    into.state = wager.state
    if wager.reason:
        into.reason = wager.reason
    if wager.by_dealer:
        into.by_dealer = True
    if wager.by_wallet:
        into.by_wallet = True
