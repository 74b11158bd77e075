"""Blackjack a second time: how a seat's cards must have fallen, and what each stake must pay."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check

RANKS = "A23456789TJQK"
_PIPS = {rank: min(place, 10) for place, rank in enumerate(RANKS, 1)}
_DOUBLES = {"any": range(22), "9-11": range(9, 12), "10-11": range(10, 12)}
_PEEKS_UNDER = {"peek_ace_ten": (1, 10), "peek_ace": (1,)}

# A wager's kind, its stake, and all that comes back.
Line = tuple[int, int, int]


@dataclass(slots=True)
class Hand:
    cards: list[str]
    from_split: bool = False
    # Decisions are counted from 1. For each split that led to the hand as the new one: when, and if free.
    splits: tuple[tuple[int, bool], ...] = ()
    doubled_at: int = 0
    surrendered: bool = False
    even_money: bool = False
    charlie: bool = False
    free_double: bool = False

    @property
    def free_split(self) -> bool:
        return bool(self.splits) and self.splits[-1][1]

    @property
    def natural(self) -> bool:
        return not self.from_split and is_natural(self.cards)

    @property
    def live(self) -> bool:
        return not (
            best(self.cards) > 21 or self.natural or self.surrendered or self.even_money or self.charlie
        )


def pips(card: str) -> int:
    return _PIPS[card[0]]


def best(cards: Sequence[str]) -> int:
    values = [_PIPS[card[0]] for card in cards]
    hard = sum(values)
    return hard + 10 if hard <= 11 and 1 in values else hard


def is_natural(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and best(cards) == 21


def must_draw(rules: pb.Rules, dealer: Sequence[str]) -> bool:
    total = best(dealer)
    return total < 17 or (total == 17 and rules.soft_17 == "hit" and sum(map(pips, dealer)) == 7)


def peeks(rules: pb.Rules, up: str) -> bool:
    return pips(up) in _PEEKS_UNDER.get(rules.hole_card, ())


def play(
    rules: pb.Rules, cards: Sequence[str], offer: int, decisions: Sequence[pb.Decided], dealer: Sequence[str]
) -> list[Hand]:
    """`cards` are in the order that they left the shoe. It takes those that it needs, and every decision."""
    shoe, choices = deque(cards[2:]), deque(enumerate(decisions, 1))
    first = Hand(list(cards[:2]))
    require_offer(rules, first, offer, dealer[0])
    first.even_money, first.surrendered = offer == pb.OFFER_EVEN_MONEY, offer == pb.OFFER_SURRENDER
    hands = [first]
    if first.live and not (peeks(rules, dealer[0]) and is_natural(dealer)):
        try:
            # A split adds the next hand to the list as it is walked.
            for place, _ in enumerate(hands):
                _play_hand(rules, hands, place, shoe, choices)
        except IndexError:
            raise Breach(Check.PLAY, "the round ended with a card or a decision still due") from None
    if choices:
        raise Breach(Check.PLAY, "it had a decision that was not due")
    return hands


def require_offer(rules: pb.Rules, hand: Hand, offer: int, up: str) -> None:
    ace = pips(up) == 1
    on_offer: dict[int, bool] = {
        pb.OFFER_INSURANCE: ace and rules.insurance,
        pb.OFFER_EVEN_MONEY: ace and rules.even_money and hand.natural,
        pb.OFFER_SURRENDER: rules.surrender == "early" and peeks(rules, up) and not hand.natural,
    }
    if not on_offer.get(offer, True):
        raise Breach(Check.PLAY, "it took an offer that the rules do not make")


def _play_hand(
    rules: pb.Rules, hands: list[Hand], place: int, shoe: deque[str], choices: deque[tuple[int, pb.Decided]]
) -> None:
    hand = hands[place]
    while True:
        if len(hand.cards) == 1:
            hand.cards.append(shoe.popleft())
        hand.charlie = len(hand.cards) == rules.charlie and best(hand.cards) <= 21
        if not (legal := _legal(rules, hand, len(hands))):
            return
        number, decided = choices.popleft()
        if decided.timed_out:
            legal = {pb.CHOICE_HIT if best(hand.cards) <= 11 else pb.CHOICE_STAND}
        if decided.choice not in legal or decided.hand != place + 1:
            raise Breach(Check.PLAY, f"{pb.Choice.Name(decided.choice)} was taken on {' '.join(hand.cards)}")
        if decided.choice == pb.CHOICE_SPLIT:
            hand.from_split = True
            hands.insert(place + 1, other := Hand([hand.cards.pop()], from_split=True))
            other.splits = (*hand.splits, (number, rules.free_split and pips(other.cards[0]) < 10))
            if rules.split_deal == "both_first":
                hand.cards.append(shoe.popleft())
                other.cards.append(shoe.popleft())
            continue
        if decided.choice == pb.CHOICE_DOUBLE:
            hand.free_double = rules.free_double and best(hand.cards) in (9, 10, 11)
        if decided.choice in (pb.CHOICE_HIT, pb.CHOICE_DOUBLE):
            hand.cards.append(shoe.popleft())
        if decided.choice != pb.CHOICE_HIT:
            hand.doubled_at = number if decided.choice == pb.CHOICE_DOUBLE else 0
            hand.surrendered = decided.choice == pb.CHOICE_SURRENDER
            return


def _legal(rules: pb.Rules, hand: Hand, hands: int) -> set[int]:
    total, two = best(hand.cards), len(hand.cards) == 2
    if total >= 21 or hand.charlie:
        return set()
    split_ace = hand.from_split and pips(hand.cards[0]) == 1
    pair = two and pips(hand.cards[0]) == pips(hand.cards[1])
    splits = pair and hands < rules.max_hands and (rules.resplit_aces or not split_ace)
    if split_ace and not rules.hit_split_aces:
        return {pb.CHOICE_STAND, pb.CHOICE_SPLIT} if splits else set()
    legal: set[int] = {pb.CHOICE_HIT, pb.CHOICE_STAND}
    if splits:
        legal.add(pb.CHOICE_SPLIT)
    if two and total in _DOUBLES[rules.double_on] and (rules.double_after_split or not hand.from_split):
        legal.add(pb.CHOICE_DOUBLE)
    if two and not hand.from_split and rules.surrender != "none":
        legal.add(pb.CHOICE_SURRENDER)
    return legal


def pay_hands(
    rules: pb.Rules, bet: int, hands: Sequence[Hand], offer: int, dealer: Sequence[str]
) -> list[Line]:
    """Every stake of a position but its side bets."""
    one_is_enough = is_natural(dealer) and rules.dealer_blackjack_takes == "original"
    lines: list[Line] = []
    free_wins, one_lost = 0, False
    for place, hand in enumerate(hands):
        won = _winnings(rules, bet, hand, dealer)
        kinds = [(pb.WAGER_KIND_SPLIT if place else pb.WAGER_KIND_BET, hand.free_split)]
        for kind, free in kinds + [(pb.WAGER_KIND_DOUBLE, hand.free_double)] * bool(hand.doubled_at):
            if free:
                free_wins += max(won, 0)
            else:
                lines.append((kind, bet, bet if won < 0 and one_is_enough and one_lost else bet + won))
                one_lost |= won < 0
    lines[0] = pb.WAGER_KIND_BET, bet, lines[0][2] + free_wins
    if offer == pb.OFFER_INSURANCE and (half := bet // 2):
        lines.append((pb.WAGER_KIND_INSURANCE, half, 3 * half * is_natural(dealer)))
    return lines


def _winnings(rules: pb.Rules, bet: int, hand: Hand, dealer: Sequence[str]) -> int:
    if hand.even_money or hand.charlie:
        return bet
    if hand.surrendered:
        return -bet if rules.surrender == "late" and is_natural(dealer) else bet // 2 - bet
    if is_natural(dealer):
        return 0 if hand.natural else -bet
    if hand.natural:
        wins, stake = map(int, rules.blackjack_pays.split(":"))
        return bet * wins // stake
    own, house = best(hand.cards), best(dealer)
    if own > 21 or own < house <= 21:
        return -bet
    return 0 if own == house or (house == 22 and rules.dealer_22 == "push") else bet
