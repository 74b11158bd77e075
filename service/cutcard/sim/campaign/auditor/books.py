"""What each player has won or lost, from the payouts that were judged right and the rulings since."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check, Finding

# The wallet counts in 100,000ths of the major unit.
_WALLET_UNITS_PER_MINOR = {"EUR": 1_000, "JPY": 100_000, "KWD": 100}


_ON_A_HAND = (pb.WAGER_KIND_BET, pb.WAGER_KIND_DOUBLE, pb.WAGER_KIND_SPLIT)


class Books:
    def __init__(self) -> None:
        # By round: the seats' own positions, and the crowd's.
        self._seats: dict[str, list[pb.SeatResult]] = {}
        self._crowds: dict[str, list[pb.SeatResult]] = {}
        # These go by the wager's id.
        self._paid: dict[str, int] = {}
        self._free_wins: dict[str, int] = {}
        self._void: set[str] = set()
        self.tips: list[pb.Wager] = []

    @property
    def payouts(self) -> int:
        return len(self._paid)

    def enter(self, result: pb.RoundResult, crowd: Iterable[pb.SeatResult]) -> None:
        if result.round in self._seats:
            raise Breach(Check.PAYOUT, f"round {result.round} ended twice")
        self._seats[result.round], self._crowds[result.round] = list(result.seats), list(crowd)
        for position in self._positions(result.round):
            for payout in position.payouts:
                self._paid[payout.wager.id], self._free_wins[payout.wager.id] = payout.amount, payout.free_win
                if payout.outcome == pb.OUTCOME_VOID:
                    self._void.add(payout.wager.id)
        for position in self._crowds[result.round]:
            self.compare_position(position)
        self.compare(result)

    def take_ruling(self, ruling: pb.Ruling) -> None:
        if ruling.HasField("adjust"):
            self._paid[ruling.adjust.wager], self._free_wins[ruling.adjust.wager] = ruling.adjust.payout, 0
        for wager in self._named(ruling.void_settled):
            if ruling.void_settled.player in ("", wager.player):
                self._paid[wager.id] = wager.amount
                self._void.add(wager.id)
        for wager in self._named(regrade := ruling.adjust_hand):
            if wager.kind in _ON_A_HAND and wager.hand == regrade.hand and wager.id not in self._void:
                self._paid[wager.id] = wager.amount * regrade.percent // 100 + self._free_wins[wager.id]

    def compare(self, result: pb.RoundResult) -> None:
        for seat in result.seats:
            self.compare_position(seat)
        owed: dict[tuple[int, str], tuple[int, int, int]] = {}
        for each in self._crowds.get(result.round, ()):
            positions, staked, paid = owed.get((each.seat, each.currency), (0, 0, 0))
            paid += sum(self._paid[payout.wager.id] for payout in each.payouts)
            owed[each.seat, each.currency] = positions + 1, staked + each.staked, paid
        said = {(t.seat, t.currency): (t.positions, t.staked, t.paid) for t in result.crowd}
        if said != owed:
            raise Breach(Check.PAYOUT, f"the crowd of {result.round} is owed {owed}: its totals are {said}")

    def compare_position(self, position: pb.SeatResult) -> None:
        owed = [self._paid.get(payout.wager.id, -1) for payout in position.payouts]
        staked = sum(payout.wager.amount for payout in position.payouts)
        said = [payout.amount for payout in position.payouts], position.staked, position.paid, position.net
        if said != (owed, staked, sum(owed), sum(owed) - staked):
            whose = f"{position.player} on seat {position.seat}"
            raise Breach(Check.PAYOUT, f"{whose} is owed {owed}, and has {said}")

    def check_balances(self, moved: Mapping[tuple[str, str], int]) -> Iterator[Finding]:
        owed: Counter[tuple[str, str]] = Counter()
        positions = (position for round_id in self._seats for position in self._positions(round_id))
        for wager in (*self.tips, *(payout.wager for each in positions for payout in each.payouts)):
            net = self._paid.get(wager.id, 0) - wager.amount
            owed[wager.player, wager.currency] += net * _WALLET_UNITS_PER_MINOR[wager.currency]
        for account in sorted(owed.keys() | moved.keys()):
            if owed[account] != moved.get(account, 0):
                text = f"moved by {moved.get(account, 0)} at the wallet, and by {owed[account]} at the tables"
                yield Finding(Check.BALANCE, f"{' in '.join(account)} {text}")

    def _positions(self, round_id: str) -> list[pb.SeatResult]:
        return self._seats.get(round_id, []) + self._crowds.get(round_id, [])

    def _named(self, target: pb.Ruling.VoidSettled | pb.Ruling.AdjustHand) -> Iterator[pb.Wager]:
        for each in self._positions(target.round):
            if target.seat in (0, each.seat) and (not target.HasField("path") or target.path == each.path):
                yield from (payout.wager for payout in each.payouts)
