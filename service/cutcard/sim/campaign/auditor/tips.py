"""Each tip was asked for, is taken once, and is counted for the dealer who was signed in."""

from collections import Counter

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check


class Tips:
    def __init__(self) -> None:
        self.dealer = ""
        self._open: dict[str, tuple[pb.TipRequest, str]] = {}
        self._totals: Counter[tuple[str, str]] = Counter()

    def take(self, tip: pb.Tip, given: pb.Input) -> bool:
        """Whether its player has now paid it."""
        wager = tip.wager
        if given.command.HasField("tip"):
            self._open[wager.id] = given.command.tip, self.dealer
        asked, dealer = self._open.get(wager.id, (pb.TipRequest(), ""))
        said = wager.player, wager.amount, wager.currency, tip.dealer
        if said != (asked.player, asked.amount, asked.currency, dealer):
            raise Breach(Check.PAYOUT, f"tip {wager.id} is not the one that was given")
        if wager.state != pb.WAGER_STATE_PENDING:
            del self._open[wager.id]
        if paid := wager.state == pb.WAGER_STATE_CONFIRMED:
            self._totals[dealer, asked.currency] += asked.amount
        return paid

    def end_round(self, result: pb.RoundResult) -> None:
        owed, self._totals = dict(self._totals), Counter()
        if (said := {(total.dealer, total.currency): total.amount for total in result.tips}) != owed:
            raise Breach(Check.PAYOUT, f"the dealers were tipped {owed}, and the round has {said}")
