"""What each player has won or lost, from the payouts that were judged right and the rulings since."""

from collections import Counter
from collections.abc import Iterator, Mapping

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check, Finding

# The wallet counts in 100,000ths of the major unit.
_WALLET_UNITS_PER_MINOR = {"EUR": 1_000, "JPY": 100_000, "KWD": 100}


class Books:
    def __init__(self) -> None:
        self._wagers: dict[str, list[pb.Wager]] = {}
        self._paid: dict[str, int] = {}

    @property
    def payouts(self) -> int:
        return len(self._paid)

    def enter(self, result: pb.RoundResult) -> None:
        if result.round in self._wagers:
            raise Breach(Check.PAYOUT, f"round {result.round} ended twice")
        payouts = [payout for seat in result.seats for payout in seat.payouts]
        self._wagers[result.round] = [payout.wager for payout in payouts]
        self._paid |= {payout.wager.id: payout.amount for payout in payouts}
        self.compare(result)

    def take_ruling(self, ruling: pb.Ruling) -> None:
        if ruling.HasField("adjust"):
            self._paid[ruling.adjust.wager] = ruling.adjust.payout
        for wager in self._wagers.get(ruling.void_settled.round, ()):
            if ruling.void_settled.seat in (0, wager.seat):
                self._paid[wager.id] = wager.amount

    def compare(self, result: pb.RoundResult) -> None:
        for seat in result.seats:
            owed = [self._paid.get(payout.wager.id, -1) for payout in seat.payouts]
            staked = sum(payout.wager.amount for payout in seat.payouts)
            said = [payout.amount for payout in seat.payouts], seat.staked, seat.paid, seat.net
            if said != (owed, staked, sum(owed), sum(owed) - staked):
                raise Breach(
                    Check.PAYOUT, f"seat {seat.seat} of {result.round} is owed {owed}: it has {said}"
                )

    def check_balances(self, moved: Mapping[tuple[str, str], int]) -> Iterator[Finding]:
        owed: Counter[tuple[str, str]] = Counter()
        for wagers in self._wagers.values():
            for wager in wagers:
                net = self._paid[wager.id] - wager.amount
                owed[wager.player, wager.currency] += net * _WALLET_UNITS_PER_MINOR[wager.currency]
        for account in sorted(owed.keys() | moved.keys()):
            if owed[account] != moved.get(account, 0):
                text = f"moved by {moved.get(account, 0)} at the wallet, and by {owed[account]} at the tables"
                yield Finding(Check.BALANCE, f"{' in '.join(account)} {text}")
