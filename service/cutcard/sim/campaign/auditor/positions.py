"""What one player asked for on one seat's cards, and what the table and the wallet made of that."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.blackjack import Hand
from cutcard.sim.campaign.auditor.evidence import Breach, Check

_LETTERS: dict[int, str] = {
    pb.CHOICE_HIT: "H",
    pb.CHOICE_STAND: "S",
    pb.CHOICE_DOUBLE: "D",
    pb.CHOICE_SPLIT: "P",
    pb.CHOICE_SURRENDER: "R",
}
_OFFER_LETTERS: dict[int, str] = {pb.OFFER_EVEN_MONEY: "E", pb.OFFER_SURRENDER: "R"}
_FIRST_BET = ""
# These two have kinds of their own, and under engine 1 nothing else names them.
OWN_KINDS = {"perfect_pairs": pb.WAGER_KIND_PERFECT_PAIRS, "21+3": pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE}


@dataclass(slots=True)
class Position:
    bet: pb.PlaceBetRequest = field(default_factory=pb.PlaceBetRequest)
    counted: dict[str, pb.Wager] = field(default_factory=dict)
    offer_asked: int = 0
    offer: int = 0
    choice_asked: int = 0
    # The choice that is asked for was given before the seat's turn.
    ahead: bool = False
    decisions: list[pb.Decided] = field(default_factory=list)
    leaving: bool = False
    may_be_void: bool = False
    # For a bet behind: the seat's decisions, counted from 1, that the wallet did not pay for it to follow.
    unpaid: set[int] = field(default_factory=set)
    # Every amount that was asked for, by side bet.
    _asked: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    _failed: set[str] = field(default_factory=set)

    @property
    def path(self) -> str:
        return _OFFER_LETTERS.get(self.offer, "") + "".join(_LETTERS[each.choice] for each in self.decisions)

    @property
    def amount(self) -> int:
        return self.stakes().get(_FIRST_BET, 0)

    def ask(self, bet: pb.PlaceBetRequest) -> None:
        self.bet, self._failed = bet, set()
        named = {"perfect_pairs": bet.perfect_pairs, "21+3": bet.twenty_one_plus_three}
        named |= {stake.name: stake.amount for stake in bet.side_bets} | {_FIRST_BET: bet.amount}
        for name in named.keys() | self._asked.keys():
            self._asked[name].append(named.get(name, 0))

    def take_wager(self, wager: pb.Wager, seats_decisions: int) -> None:
        if wager.state == pb.WAGER_STATE_CONFIRMED:
            self.counted[wager.id] = wager
        else:
            self.counted.pop(wager.id, None)
        if wager.state == pb.WAGER_STATE_FAILED:
            self.ahead &= wager.kind == pb.WAGER_KIND_INSURANCE
            if wager.kind in (pb.WAGER_KIND_DOUBLE, pb.WAGER_KIND_SPLIT):
                self.unpaid.add(seats_decisions)
            elif wager.replaces:
                self._failed.add(_side_bet(wager))

    def take_offer(self, offer: int) -> None:
        if offer not in (pb.OFFER_DECLINE, self.offer_asked):
            raise Breach(Check.PLAY, "a player was given an offer that they did not ask for")
        self.offer = offer

    def ask_choice(self, choice: int, *, ahead: bool) -> None:
        if self.ahead and not ahead:
            raise Breach(Check.PLAY, "a seat that had decided ahead was asked again")
        self.choice_asked, self.ahead = choice, ahead and bool(choice)

    def take_decision(self, decided: pb.Decided, *, by_timer: bool) -> None:
        asked, self.choice_asked, self.ahead = self.choice_asked, 0, False
        if not ((by_timer or self.leaving) if decided.timed_out else asked == decided.choice):
            raise Breach(Check.PLAY, f"seat {decided.seat} was given a decision that it did not make")
        self.decisions.append(decided)

    def stakes(self) -> dict[str, int]:
        """As last asked for, of the bets that count. Where a raise was not paid, an earlier amount stands."""
        stakes = {}
        for wager in self.counted.values():
            if (name := _side_bet(wager)) or wager.kind == pb.WAGER_KIND_BET:
                asked = self._asked[name] or [0]
                stakes[name] = wager.amount if name in self._failed and wager.amount in asked else asked[-1]
        return stakes

    def part_in(self, hands: Sequence[Hand]) -> list[Hand]:
        """A seat's hands, as they are for this bet behind."""
        wishes, own = self.bet.behind, []
        for hand in hands:
            if all(free or not (wishes.skip_splits or at in self.unpaid) for at, free in hand.splits):
                follows = hand.free_double or not (wishes.skip_doubles or hand.doubled_at in self.unpaid)
                even_money = self.offer == pb.OFFER_EVEN_MONEY
                own.append(replace(hand, doubled_at=hand.doubled_at * follows, even_money=even_money))
        return own


def _side_bet(wager: pb.Wager) -> str:
    return next((name for name, kind in OWN_KINDS.items() if kind == wager.kind), wager.side_bet)
