"""Orders debits, wins and rollbacks from the wallet. Each id comes from its wager's, so none repeats."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.currencies import journaled_places
from cutcard.engines import Engine
from cutcard.table.output import Output
from cutcard.table.stakes.hold import Hold
from cutcard.table.stakes.wager import Wager


class Purse(NamedTuple):
    """What a wallet opens and closes as one round."""

    round: str
    player: str
    currency: str


@dataclass(slots=True)
class Transfers:
    out: Output
    # Those that the input in hand has ordered.
    ordered: list[pb.Transfer] = field(default_factory=list)
    # For each player and currency whose stake has gone back: what closes the round if nothing else does.
    closes: dict[tuple[str, str], pb.Transfer] = field(default_factory=dict)
    hold: Hold = field(init=False)

    def __post_init__(self) -> None:
        self.hold = Hold(self.out)

    def debit(self, round_id: str, wager: Wager | pb.Wager) -> None:
        _fill_debit(self._order(), round_id, wager)

    def pay(self, round_id: str, wager: Wager | pb.Wager, amount: int, revision: int = 0) -> None:
        if wager.by_wallet:
            id = _win_id(wager.id, revision)
            _fill(self._order(), id, pb.TRANSFER_KIND_WIN, wager.id, round_id, wager, amount)

    def return_stake(self, round_id: str, wager: Wager | pb.Wager) -> None:
        self._roll_back(round_id, wager, wager.id, wager.amount)
        if isinstance(wager, Wager) and wager.by_wallet and wager.close_rounds:
            close = self.closes[wager.player, wager.currency] = pb.Transfer()
            _fill(close, f"{wager.id}-close", pb.TRANSFER_KIND_CLOSE, wager.id, round_id, wager, 0)

    def take_back_win(self, round_id: str, payout: pb.Payout) -> None:
        self._roll_back(round_id, payout.wager, _win_id(payout.wager.id, payout.revision), payout.amount)

    def close_rounds(self, engine: Engine, taking_bets: str, in_play: Callable[[Purse], bool]) -> None:
        """After an input: flags the last transfer of each purse that has no more to come in its round.

        Anyone may yet bet in the round `taking_bets`. A purse with no currency stands for all the player's.
        """

        def key(purse: Purse) -> Purse:
            return purse if engine.closes_each_currency else purse._replace(currency="")

        last = {key(_purse(each)): each for each in self.ordered if each.round != taking_bets}
        closes: list[pb.Transfer] = []
        if any(each.round != taking_bets for each in islice(self.closes.values(), 1)):
            closes, self.closes = list(self.closes.values()), {}
        for close in closes if engine.closes_each_currency else ():
            if (purse := _purse(close)) not in last and not in_play(purse):
                last[purse] = self._order()
                last[purse].CopyFrom(close)
        for purse, transfer in last.items():
            transfer.round_closed = not in_play(purse)
        self.hold.check(engine, self.ordered)
        self.ordered.clear()

    def save(self, snapshot: pb.Snapshot) -> None:
        self.hold.save(snapshot)
        snapshot.closes.extend(self.closes.values())

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.hold.restore(snapshot)
        self.closes = {(close.player, close.currency): close for close in snapshot.closes}

    def _roll_back(self, round_id: str, wager: Wager | pb.Wager, undone: str, amount: int) -> None:
        if wager.by_wallet:
            id = _rollback_id(undone)
            _fill(self._order(), id, pb.TRANSFER_KIND_ROLLBACK, undone, round_id, wager, amount)

    def _order(self) -> pb.Transfer:
        """A new one, to be filled in."""
        self.ordered.append(self.out.emit().transfer)
        return self.ordered[-1]


def debit_of(round_id: str, wager: Wager | pb.Wager) -> pb.Transfer:
    debit = pb.Transfer()
    _fill_debit(debit, round_id, wager)
    return debit


def _fill_debit(into: pb.Transfer, round_id: str, wager: Wager | pb.Wager) -> None:
    _fill(into, wager.id, pb.TRANSFER_KIND_DEBIT, "", round_id, wager, wager.amount)
    if isinstance(wager, Wager) and wager.replaces:
        into.replaced_amount = wager.replaces.amount


def _purse(transfer: pb.Transfer) -> Purse:
    return Purse(transfer.round, transfer.player, transfer.currency)


def _win_id(wager_id: str, revision: int) -> str:
    return f"{wager_id}-win{revision}"


def _rollback_id(undone: str) -> str:
    return f"{undone}-back"


def wager_of(transfer_id: str) -> str:
    return re.sub(r"(-win[0-9]+)?(-back)?$", "", transfer_id, count=1)


def settling_ids(wager_id: str, revisions: int) -> list[str]:
    """The id of every win and rollback that a wager can have, in that many revisions of its payout."""
    wins = [_win_id(wager_id, revision) for revision in range(revisions)]
    return [*wins, *map(_rollback_id, [wager_id, *wins])]


def _fill(
    into: pb.Transfer,
    id: str,
    kind: pb.TransferKind.ValueType,
    reference: str,
    round_id: str,
    wager: Wager | pb.Wager,
    amount: int,
) -> None:
    into.id, into.kind, into.reference, into.round = id, kind, reference, round_id
    into.player, into.operator, into.session = wager.player, wager.operator, wager.session
    into.currency, into.amount = wager.currency, amount
    if (places := journaled_places(wager)) is not None:
        into.decimal_places = places
