"""Orders debits, wins and rollbacks from the wallet. Each id comes from its wager's, so none repeats."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.table.output import Output
from cutcard.table.stakes.wager import Wager


@dataclass(slots=True)
class Transfers:
    out: Output
    # Those that the input in hand has ordered.
    ordered: list[pb.Transfer] = field(default_factory=list)

    def debit(self, round_id: str, wager: Wager) -> None:
        self._order(debit_of(round_id, wager))

    def pay(self, round_id: str, wager: Wager | pb.Wager, amount: int, revision: int = 0) -> None:
        if wager.by_wallet:
            id = _win_id(wager.id, revision)
            self._order(_transfer(id, pb.TRANSFER_KIND_WIN, wager.id, round_id, wager, amount))

    def return_stake(self, round_id: str, wager: Wager | pb.Wager) -> None:
        self._roll_back(round_id, wager, wager.id, wager.amount)

    def take_back_win(self, round_id: str, payout: pb.Payout) -> None:
        self._roll_back(round_id, payout.wager, _win_id(payout.wager.id, payout.revision), payout.amount)

    def mark_last(self, may_have_more: Callable[[str, str], bool]) -> None:
        """After an input: flags each player's last transfer in a round, unless they may have more in it."""
        last = {(transfer.round, transfer.player): transfer for transfer in self.ordered}
        for (round_id, player), transfer in last.items():
            transfer.round_closed = not may_have_more(round_id, player)
        self.ordered.clear()

    def _roll_back(self, round_id: str, wager: Wager | pb.Wager, undone: str, amount: int) -> None:
        if wager.by_wallet:
            id = f"{undone}-back"
            self._order(_transfer(id, pb.TRANSFER_KIND_ROLLBACK, undone, round_id, wager, amount))

    def _order(self, transfer: pb.Transfer) -> None:
        event = pb.Event(transfer=transfer)
        self.out.add(event)
        self.ordered.append(event.transfer)


def debit_of(round_id: str, wager: Wager) -> pb.Transfer:
    return _transfer(wager.id, pb.TRANSFER_KIND_DEBIT, "", round_id, wager, wager.amount)


def _win_id(wager_id: str, revision: int) -> str:
    return f"{wager_id}-win{revision}"


def _transfer(
    id: str,
    kind: pb.TransferKind.ValueType,
    reference: str,
    round_id: str,
    wager: Wager | pb.Wager,
    amount: int,
) -> pb.Transfer:
    return pb.Transfer(
        id=id,
        kind=kind,
        reference=reference,
        round=round_id,
        player=wager.player,
        currency=wager.currency,
        amount=amount,
    )
