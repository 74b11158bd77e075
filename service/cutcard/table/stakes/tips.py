"""Tips for the dealer. Each is debited like a stake, holds nobody up, and is a wallet round of its own."""

from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.phrases import Phrase
from cutcard.phrases.encoding import encode
from cutcard.table.output import Output
from cutcard.table.stakes.transfers import Transfers, debit_of


@dataclass(slots=True)
class Tips:
    out: Output
    transfers: Transfers
    made: int = 0
    # By the wager's id.
    pending: dict[str, pb.Tip] = field(default_factory=dict)
    # By dealer and currency: those confirmed since the last round ended.
    _totals: dict[tuple[str, str], pb.TipTotal] = field(default_factory=dict)

    def next_number(self) -> int:
        self.made += 1
        return self.made

    def pending_debits(self) -> list[pb.Transfer]:
        return [debit_of(id, tip.wager) for id, tip in self.pending.items()]

    def give(self, tip: pb.Tip) -> None:
        self.pending[tip.wager.id] = tip
        if tip.wager.by_wallet:
            self._announce(tip)
            self.transfers.debit(tip.wager.id, tip.wager)
        else:
            self.confirm(tip.wager.id)

    def confirm(self, id: str) -> None:
        tip = self.pending.pop(id)
        tip.wager.state = pb.WAGER_STATE_CONFIRMED
        self._announce(tip)
        # Like a stake that lost, it gets a win of nothing, which ends its round.
        self.transfers.pay(id, tip.wager, 0)
        dealer, currency = tip.dealer, tip.wager.currency
        total = self._totals.setdefault((dealer, currency), pb.TipTotal(dealer=dealer, currency=currency))
        total.tips += 1
        total.amount += tip.wager.amount

    def fail(self, id: str, reason: Phrase, *, nothing_taken: bool) -> None:
        tip = self.pending.pop(id)
        tip.wager.state = pb.WAGER_STATE_FAILED
        tip.wager.reason_phrase.CopyFrom(encode(reason))
        self._announce(tip)
        if not nothing_taken:
            self.transfers.return_stake(id, tip.wager)

    def take_totals(self) -> list[pb.TipTotal]:
        totals, self._totals = self._totals, {}
        return list(totals.values())

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.tips_made = self.made
        snapshot.pending_tips.extend(self.pending.values())
        snapshot.tips.extend(self._totals.values())

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.made = snapshot.tips_made
        self.pending = {tip.wager.id: tip for tip in snapshot.pending_tips}
        self._totals = {(total.dealer, total.currency): total for total in snapshot.tips}

    def _announce(self, tip: pb.Tip) -> None:
        self.out.tell(tip.wager.player, tip.wager.operator, "").tip.CopyFrom(tip)
