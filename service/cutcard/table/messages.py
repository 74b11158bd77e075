"""Blackjack's own objects as messages. An event gets only the cards that are face up."""

from cutcard import v1 as pb
from cutcard.blackjack.round.box import Box, Hand
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.blackjack.rules.hands import total
from cutcard.blackjack.rules.options import OPTIONS, Rules, make_rules
from cutcard.blackjack.rules.payouts import Outcome
from cutcard.engines import ENGINE_1

CHOICES = {choice: pb.Choice.Value(f"CHOICE_{choice.name}") for choice in Choice}
OFFERS = {offer: pb.Offer.Value(f"OFFER_{offer.name}") for offer in Offer}
OUTCOMES = {outcome: pb.Outcome.Value(f"OUTCOME_{outcome.name}") for outcome in Outcome}
KINDS = {phase: pb.DueKind.Value(f"DUE_KIND_{phase.name}") for phase in Phase}
PHASES_BY_KIND = {kind: phase for phase, kind in KINDS.items()}

# An option that engine 1 lacked is left unset at its default, which is how the game was played without it.
_UNSET_AT = {
    key: getattr(Rules(), key) for key in OPTIONS if not ENGINE_1.has(pb.Rules.DESCRIPTOR.fields_by_name[key])
}


def rules_to_proto(rules: Rules) -> pb.Rules:
    values = {key: getattr(rules, key) for key in OPTIONS}
    return pb.Rules(**{key: value for key, value in values.items() if value != _UNSET_AT.get(key)})


def rules_from_proto(rules: pb.Rules) -> Rules:
    """Raises RulesError for a value that this version does not know."""
    values = {key: getattr(rules, key) for key in OPTIONS}
    return make_rules({key: value for key, value in values.items() if value or key not in _UNSET_AT})


def fill_hand(into: pb.Hand, box: Box, hand: Hand) -> None:
    """Sets only the fields that differ from their defaults: this runs for every card."""
    into.cards.extend(hand.cards)
    into.reads.extend(hand.reads)
    into.total = hand.points
    into.stake = box.bet * hand.paid_stakes
    if hand.free_stakes:
        into.free_stake = box.bet * hand.free_stakes
    if hand.is_charlie(box.rules):
        into.charlie = True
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


def drawn_to_proto(drawn: Drawn) -> pb.Snapshot.Drawn:
    """For a snapshot alone, since the card may be secret."""
    return pb.Snapshot.Drawn(**drawn._asdict())


def drawn_from_proto(drawn: pb.Snapshot.Drawn) -> Drawn:
    return Drawn(drawn.read, drawn.card, drawn.time_ms, drawn.keyed)
