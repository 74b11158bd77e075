"""Balances one table's money from its events alone, knowing nothing of the rules or of the table's code."""

from collections import Counter
from collections.abc import Iterable

from cutcard import v1 as pb
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.verdict import Balance, TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.currencies import journaled_places

# Whose money it is, in what currency, and how much.
_Sum = tuple[str, str, int]


class Books:
    def __init__(self, standings: Standings, verdict: TableVerdict) -> None:
        self._standings = standings
        self._verdict = verdict
        # Each is by wager, for the open round.
        self._counted: dict[str, _Sum] = {}
        self._refunded: dict[str, _Sum] = {}
        self._debited: dict[str, _Sum] = {}
        self._wins_due: dict[str, _Sum] = {}

    def open_after(self, record: pb.Record) -> None:
        """For a first record that is taken on trust. No stakes are down after it."""
        for event in record.events:
            if event.HasField("round_ended"):
                self._standings.ended(event.round_ended)
            elif event.HasField("round_amended"):
                self._standings.ended(event.round_amended.after)

    def take(self, record: pb.Record) -> None:
        if record.input.HasField("standing"):
            self._standings.check(record.input.standing)
        amended = ended = False
        for event in record.events[:]:
            match event.WhichOneof("kind"):
                case "wager":
                    self._wager(event.wager, record.input)
                case "transfer" if not amended:
                    self._transfer(event.transfer)
                case "round_ended":
                    self._end(event.round_ended)
                    ended = True
                case "round_withdrawn":
                    self._close_round()
                case "round_amended":
                    self.take_amendment(record)
                    amended = True
        if ended and self._wins_due:
            raise Wrong(f"wager {min(self._wins_due)} was debited, and no win is sent for it")

    def take_amendment(self, record: pb.Record) -> None:
        amendment = next((e.round_amended for e in record.events if e.HasField("round_amended")), None)
        if amendment is None:
            raise Wrong("it is given as an amendment, and amends nothing")
        before, after = amendment.before, amendment.after
        self._standings.amended(amendment)
        if _stakes(before) != _stakes(after) or before.round != after.round:
            raise Wrong(f"it changes the stakes of round {before.round}")
        self._post(before, -1)
        self._post(after, 1)
        transfers = [event.transfer for event in record.events if event.HasField("transfer")]
        if _moved(transfers, before) != _owed(amendment):
            raise Wrong(f"its transfers do not add up to the change in round {before.round}")
        # Engine 1 kept no count.
        if after.moved and _counted(after) != _counted(before) + _changed(amendment):
            raise Wrong(f"it miscounts what supervisors have moved in round {before.round}")

    def _wager(self, wager: pb.Wager, input: pb.Input) -> None:
        if wager.state == pb.WAGER_STATE_CONFIRMED:
            self._counted[wager.id] = _sum(wager)
        elif wager.state == pb.WAGER_STATE_REFUNDED and wager.id in self._counted:
            self._refunded[wager.id] = self._counted.pop(wager.id)
        elif wager.state == pb.WAGER_STATE_FAILED:
            answer = input.wallet_answer
            if answer.wager == wager.id and answer.nothing_taken:
                self._debited.pop(wager.id, None)

    def _transfer(self, transfer: pb.Transfer) -> None:
        if transfer.kind == pb.TRANSFER_KIND_CLOSE and not transfer.amount:
            return
        if transfer.kind == pb.TRANSFER_KIND_DEBIT and transfer.id not in self._debited:
            self._debited[transfer.id] = _sum(transfer)
            return
        due = self._wins_due if transfer.kind == pb.TRANSFER_KIND_WIN else self._debited
        if due.pop(transfer.reference, None) != _sum(transfer):
            raise Wrong(f"transfer {transfer.id} matches no stake or payout")

    def _end(self, result: pb.RoundResult) -> None:
        for payout in (payout for seat in result.seats for payout in seat.payouts[:]):
            wager = payout.wager
            stakes = self._refunded if payout.outcome == pb.OUTCOME_VOID else self._counted
            if stakes.pop(wager.id, None) != _sum(wager):
                raise Wrong(f"wager {wager.id} is paid, but was not staked so")
            if wager.by_wallet and payout.outcome != pb.OUTCOME_VOID:
                if self._debited.pop(wager.id, None) != _sum(wager):
                    raise Wrong(f"wager {wager.id} is not what was debited for it")
                self._wins_due[wager.id] = (wager.player, wager.currency, payout.amount)
        self._close_round()
        self._post(result, 1)
        self._standings.ended(result)
        self._verdict.rounds += 1

    def _close_round(self) -> None:
        if left := self._counted or self._debited:
            raise Wrong(f"the stake of wager {min(left)} is neither settled nor given back")
        self._refunded.clear()

    def _post(self, result: pb.RoundResult, sign: int) -> None:
        post(self._verdict, result.round, result.seats, sign)


def post(verdict: TableVerdict, round_id: str, seats: Iterable[pb.SeatResult], sign: int) -> None:
    for seat in seats:
        payouts = seat.payouts[:]
        staked = sum(payout.wager.amount for payout in payouts)
        paid = sum(payout.amount for payout in payouts)
        if (staked, paid, paid - staked) != (seat.staked, seat.paid, seat.net) or not all(
            _is_sound(payout, seat) for payout in payouts
        ):
            raise Wrong(f"the money of seat {seat.seat} in round {round_id} does not add up")
        balance = verdict.money.setdefault(seat.currency, Balance())
        balance.note_places(journaled_places(seat))
        balance.staked += sign * staked
        balance.paid += sign * paid
        balance.house -= sign * seat.net


def _sum(money: pb.Wager | pb.Transfer) -> _Sum:
    return money.player, money.currency, money.amount


def _is_sound(payout: pb.Payout, seat: pb.SeatResult) -> bool:
    wager = payout.wager
    in_range = payout.amount == wager.amount if payout.outcome == pb.OUTCOME_VOID else payout.amount >= 0
    return in_range and (wager.player, wager.currency) == (seat.player, seat.currency)


def _stakes(result: pb.RoundResult) -> dict[str, _Sum]:
    return {payout.wager.id: _sum(payout.wager) for seat in result.seats for payout in seat.payouts}


def _owed(amendment: pb.RoundAmended) -> Counter[tuple[str, str]]:
    owed: Counter[tuple[str, str]] = Counter()
    for result, sign in ((amendment.before, -1), (amendment.after, 1)):
        for payout in (payout for seat in result.seats for payout in seat.payouts):
            if payout.wager.by_wallet:
                owed[payout.wager.player, payout.wager.currency] += sign * payout.amount
    return owed


def _moved(transfers: list[pb.Transfer], result: pb.RoundResult) -> Counter[tuple[str, str]]:
    """Towards each player: a win or the rollback of a debit pays, and the rollback of a win takes back."""
    moved: Counter[tuple[str, str]] = Counter()
    stakes = _stakes(result)
    for transfer in transfers:
        sign = 1 if transfer.reference in stakes else -1
        moved[transfer.player, transfer.currency] += sign * transfer.amount
    return moved


def _counted(result: pb.RoundResult) -> Counter[str]:
    """What supervisors have moved, by currency."""
    return sum((Counter({each.currency: each.amount}) for each in result.moved), Counter())


def _changed(amendment: pb.RoundAmended) -> Counter[str]:
    was = {payout.wager.id: payout.amount for seat in amendment.before.seats for payout in seat.payouts}
    changed: Counter[str] = Counter()
    for payout in (payout for seat in amendment.after.seats for payout in seat.payouts):
        changed[payout.wager.currency] += abs(payout.amount - was[payout.wager.id])
    return changed
