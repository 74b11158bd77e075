"""Tests for the two tricks that a bet behind allows.

A seat can split a poor pair, and so give a large bet that does not follow a better hand at no more stake.
A player can empty their wallet on seeing the cards, so that only the follows that they want are paid for.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.audit.reports.protection import tails
from cutcard.audit.reports.protection.findings import Outcome
from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.hands import total

_ACE = 11
# By a pair's value, the lowest up card against which basic strategy keeps it, though one of its cards is
# a better start than both.
_POOR_PAIR_FROM = {2: 8, 3: 8, 6: 7, 7: 8}
# By the card that starts a split hand, and by a hard total that is doubled: the up cards against which one
# more stake stands to win. They are rough, which can cost the test power but cannot cause a false alarm.
_GOOD_SPLITS = {_ACE: range(2, 12), 10: range(2, 11), 9: range(2, 9), 8: range(3, 8)}
_GOOD_DOUBLES = {11: range(2, 11), 10: range(2, 10), 9: range(2, 8), 8: range(5, 7)}
_WEAK_UP_CARDS = range(5, 7)
# The trick pays only if the bets that do not follow are some times all the other money on the hand.
_LARGE_TIMES = 4
# With fewer poor pairs to show a seat's own habit, it is taken to split at least this share of them.
_MIN_HABIT_PAIRS, _HONEST_SHARE = 8, 0.5
# With fewer, even a perfect record could not be flagged, and would only blunt the other players' tests.
_MIN_SPLITS, _MIN_FAILED = 4, 3


@dataclass(slots=True)
class _Share:
    hits: int = 0
    trials: int = 0

    def add(self, hit: bool) -> None:
        self.hits += hit
        self.trials += 1

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.trials:,}"

    def chance_above(self, other: "_Share") -> float:
        """That so many of the hits of both fall here, if they fall anywhere alike: Fisher's exact test."""
        return tails.at_least(self.hits, self.trials, self.hits + other.hits, self.trials + other.trials)


@dataclass(slots=True)
class PoorPairs:
    """How one seated player has played poor pairs, with a large bet behind and without."""

    backed: _Share = field(default_factory=_Share)
    alone: _Share = field(default_factory=_Share)
    latest_round: str = ""

    def add(self, round_id: str, seat: pb.SeatResult, behind: Sequence[pb.SeatResult]) -> None:
        split, own = len(seat.hands) > 1, _staked(seat, pb.WAGER_KIND_BET)
        behind = [each for each in behind if each.currency == seat.currency]
        money = sum(_staked(each, pb.WAGER_KIND_BET) for each in behind)
        if money < _LARGE_TIMES * own:
            self.alone.add(split)
            return
        # A free split is always followed, and has no wager.
        paid_for = split and bool(_staked(seat, pb.WAGER_KIND_SPLIT))
        stayed = sum(
            _staked(each, pb.WAGER_KIND_BET) for each in behind if not _staked(each, pb.WAGER_KIND_SPLIT)
        )
        self.backed.add(gained := paid_for and stayed >= _LARGE_TIMES * (own + money - stayed))
        if gained:
            self.latest_round = round_id

    def outcomes(self, player: str) -> list[Outcome]:
        backed, alone = self.backed, self.alone
        if backed.hits < _MIN_SPLITS:
            return []
        if alone.trials >= _MIN_HABIT_PAIRS:
            p_value = backed.chance_above(alone)
        else:
            habit = max(_HONEST_SHARE, alone.hits / max(alone.trials, 1))
            p_value = tails.binomial(backed.hits, backed.trials, habit)
        evidence = (
            f"split {backed} poor pairs when a large bet was behind the seat, and it did not follow; "
            f"{alone} at other times; latest: {self.latest_round}"
        )
        return [Outcome(p_value, player, "poor_splits", evidence)]


@dataclass(slots=True)
class Follows:
    """How many of one player's follows the wallet did not pay, by whether the cards favoured them."""

    poor: _Share = field(default_factory=_Share)
    good: _Share = field(default_factory=_Share)

    def add(self, wager: pb.Wager, hand: pb.Hand, up_card: Card) -> None:
        """Give it only a player's first follow of a round: a later one finds less in an honest wallet."""
        if wager.kind == pb.WAGER_KIND_SPLIT:
            good = _GOOD_SPLITS.get(_worth(hand.cards[0]), _WEAK_UP_CARDS)
        else:
            points, soft = total(hand.cards[:2])
            good = range(3, 7) if soft else _GOOD_DOUBLES.get(points, range(0))
        (self.good if _worth(up_card) in good else self.poor).add(wager.state == pb.WAGER_STATE_FAILED)

    def outcomes(self, player: str) -> list[Outcome]:
        if self.poor.hits + self.good.hits < _MIN_FAILED:
            return []
        evidence = (
            f"the wallet did not pay for {self.poor} follows that stood to lose, "
            f"and {self.good} that stood to win"
        )
        return [Outcome(self.poor.chance_above(self.good), player, "failed_follows", evidence)]


def has_poor_pair(seat: pb.SeatResult, dealer: pb.Hand) -> bool:
    """And had the chance to split it."""
    if dealer.blackjack or not (seat.hands and dealer.cards) or len(seat.hands[0].cards) < 2:
        return False
    first, second = map(_worth, seat.hands[0].cards[:2])
    is_pair = first == second or len(seat.hands) > 1
    return is_pair and first in _POOR_PAIR_FROM and _worth(dealer.cards[0]) >= _POOR_PAIR_FROM[first]


def _worth(card: Card) -> int:
    return _ACE if VALUE[card] == 1 else VALUE[card]


def _staked(position: pb.SeatResult, kind: pb.WagerKind.ValueType) -> int:
    return sum(payout.wager.amount for payout in position.payouts if payout.wager.kind == kind)
