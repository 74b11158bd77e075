"""Blackjack's own objects as messages. An event gets only the cards that are face up."""

from cutcard import v1 as pb
from cutcard.blackjack.round.box import Box, Hand
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import COMMON_CARD, COMMON_DECISION, Phase
from cutcard.blackjack.round.position import Position
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.choices import Choice, Offer, is_free, legal, on_timeout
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


def fill_hand(into: pb.Hand, box: Box, hand: Hand, bet: int = 0) -> None:
    """Sets only the fields that differ from their defaults: this runs for every card."""
    bet = bet or box.bet
    into.cards.extend(hand.cards)
    into.reads.extend(hand.reads)
    into.total = hand.points
    into.stake = bet * hand.paid_stakes
    if hand.free_stakes:
        into.free_stake = bet * hand.free_stakes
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


def add_hands(into: pb.Decided | pb.SeatHands | pb.SeatState | pb.Path, box: Box) -> None:
    for hand in box.hands:
        fill_hand(into.hands.add(), box, hand)


def add_own_hands(into: pb.SeatResult | pb.PositionState, position: Position) -> None:
    """With the position's own stakes, which are nothing on a hand that it has no part in."""
    box, own = position.box, {hand.birth: hand for hand in position.hands}
    into.path = box.path
    for hand in box.hands:
        shown = into.hands.add()
        fill_hand(shown, box, own.get(hand.birth, hand), position.bet.amount)
        if hand.birth not in own:
            shown.stake = shown.free_stake = 0


def fill_common(into: pb.CommonHand, felt: CommonFelt) -> None:
    into.SetInParent()
    into.cards.extend(drawn.card for drawn in felt.run)
    into.reads.extend(drawn.read for drawn in felt.run)
    for box in felt.paths:
        fill_path(into.paths.add(), felt, box)


def fill_path(into: pb.Path, felt: CommonFelt, box: Box) -> None:
    into.name, into.players = box.path, len(felt.paths[box])
    add_hands(into, box)
    due = box.due() if felt.due in (COMMON_DECISION, COMMON_CARD) else None
    if due is None or due.phase is Phase.CARD:
        into.takes_card = due is not None
        return
    hand = box.hands[due.hand - 1]
    choices = legal(box.rules, hand, len(box.hands))
    into.hand, into.on_timeout = due.hand, CHOICES[on_timeout(hand)]
    into.choices.extend(CHOICES[choice] for choice in choices)
    into.free_choices.extend(CHOICES[choice] for choice in choices if is_free(box.rules, hand, choice))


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
    if isinstance(felt, CommonFelt):
        fill_common(event.round_mended.common, felt)
        return event
    for seat, box in felt.boxes.items():
        add_hands(event.round_mended.seats.add(seat=seat, void=box.void), box)
    return event


def drawn_to_proto(drawn: Drawn) -> pb.Snapshot.Drawn:
    """For a snapshot alone, since the card may be secret."""
    return pb.Snapshot.Drawn(**drawn._asdict())


def drawn_from_proto(drawn: pb.Snapshot.Drawn) -> Drawn:
    return Drawn(drawn.read, drawn.card, drawn.time_ms, drawn.keyed)
