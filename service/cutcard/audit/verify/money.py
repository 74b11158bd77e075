"""Balances one table's money from its events alone, knowing nothing of the rules or of the table's code."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.audit.verify.amendments import Deferred, Standings
from cutcard.audit.verify.verdict import Balance, TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.currencies import journaled_places

# Whose money it is, in what currency, and how much.
_Sum = tuple[str, str, int]
_Positions = Sequence[pb.SeatResult]
# A seat, a currency, and one of these fields of their `CrowdTotal`.
_Figure = tuple[int, str, str]
_FIGURES = ("positions", "void_positions", "staked", "paid")
_OF_MONEY = frozenset(
    {"wager", "transfer", "player_event", "round_ended", "round_withdrawn", "round_amended"}
)


@dataclass(slots=True)
class Unsettled:
    """All that the books hold open from one record to the next."""

    # Each is by wager, for the open round.
    counted: dict[str, _Sum] = field(default_factory=dict)
    refunded: dict[str, _Sum] = field(default_factory=dict)
    debited: dict[str, _Sum] = field(default_factory=dict)
    wins_due: dict[str, _Sum] = field(default_factory=dict)
    # The tips that wait for the wallet.
    tips: dict[str, _Sum] = field(default_factory=dict)
    # Of the crowd's positions so far: those settled in the open round, and the changes of a ruling.
    crowd: Counter[_Figure] = field(default_factory=Counter)
    crowd_change: Counter[_Figure] = field(default_factory=Counter)
    crowd_moved: Counter[str] = field(default_factory=Counter)
    amending_since: int = 0


class Books:
    def __init__(self, standings: Standings | Deferred, verdict: TableVerdict) -> None:
        self._standings = standings
        self._verdict = verdict
        self.open = Unsettled()

    def open_after(self, record: pb.Record) -> None:
        """For a first record that is taken on trust. No stakes are down after it."""
        self.open.tips = {tip.wager.id: _sum(tip.wager) for tip in record.snapshot.pending_tips}
        for event in record.events:
            if event.HasField("round_ended"):
                self._standings.assume(event.round_ended)
            elif event.HasField("round_amended"):
                self._standings.assume(event.round_amended.after)

    def take(self, record: pb.Record, kinds: Set[str | None] = _OF_MONEY) -> None:
        """`kinds` are those of the record's events, if known. Most records have nothing for the books."""
        input = record.input
        if input.HasField("standing"):
            self._standings.check(input.standing)
        if _OF_MONEY.isdisjoint(kinds):
            return
        inputs = input.batch.inputs if input.HasField("batch") else (input,)
        untaken = {each.wallet_answer.wager for each in inputs if each.wallet_answer.nothing_taken}
        amended = ""
        for event in record.events[:]:
            match event.WhichOneof("kind"):
                case "wager":
                    self._wager(event.wager, untaken)
                case "transfer" if event.transfer.round != amended:
                    self._transfer(event.transfer)
                case "player_event" if event.player_event.HasField("amended"):
                    amended = event.player_event.round
                case "player_event":
                    self._told(event.player_event, untaken)
                case "round_ended":
                    self._end(event.round_ended)
                case "round_withdrawn":
                    self._close_round()
                case "round_amended":
                    amended = event.round_amended.before.round
        if amended:
            self.take_amendment(record)
        if self.open.wins_due:
            raise Wrong(f"wager {min(self.open.wins_due)} was debited, and no win is sent for it")

    def take_amendment(self, record: pb.Record) -> None:
        """A ruling on a crowd may take several records. The last has the round's new result."""
        last = next((e.round_amended for e in record.events if e.HasField("round_amended")), None)
        told = [event.player_event for event in record.events if event.player_event.HasField("amended")]
        if last is None and not told:
            raise Wrong("it is given as an amendment, and amends nothing")
        if last:
            self._standings.amended(last)
        round_id = last.before.round if last else told[0].round
        if last and last.first_sequence not in (0, self.open.amending_since or record.input.sequence):
            self._standings.note_unseen(round_id)
        self.open.amending_since = self.open.amending_since or record.input.sequence
        for each in told:
            self._standings.position_amended(round_id, each.amended)
        crowd_before, crowd_after = [e.amended.before for e in told], [e.amended.after for e in told]
        before = [*(last.before.seats if last else ()), *crowd_before]
        after = [*(last.after.seats if last else ()), *crowd_after]
        if _stakes(before) != _stakes(after) or (last and last.after.round != round_id):
            raise Wrong(f"it changes the stakes of round {round_id}")
        post(self._verdict, round_id, before, -1)
        post(self._verdict, round_id, after, 1)
        transfers = [
            e.transfer for e in record.events if e.HasField("transfer") and e.transfer.round == round_id
        ]
        if _moved(transfers, before) != _owed(before, after):
            raise Wrong(f"its transfers do not add up to the change in round {round_id}")
        self.open.crowd_change.update(_figures(crowd_after))
        self.open.crowd_change.subtract(_figures(crowd_before))
        self.open.crowd_moved += _changed(crowd_before, crowd_after)
        if last:
            self._finish_amendment(last)

    def _finish_amendment(self, amendment: pb.RoundAmended) -> None:
        before, after = amendment.before, amendment.after
        whole = amendment.first_sequence in (0, self.open.amending_since)
        totals, moved = self.open.crowd_change, self.open.crowd_moved + _changed(before.seats, after.seats)
        self.open.crowd_change, self.open.crowd_moved, self.open.amending_since = Counter(), Counter(), 0
        totals.update(_stated(before))
        if whole and totals != _stated(after):
            raise Wrong(f"the totals of round {before.round} do not follow from its changes")
        # Engine 1 kept no count.
        if whole and after.moved and _counted(after) != _counted(before) + moved:
            raise Wrong(f"it miscounts what supervisors have moved in round {before.round}")

    def _told(self, told: pb.PlayerEvent, untaken: set[str]) -> None:
        match told.WhichOneof("kind"):
            case "wager":
                self._wager(told.wager, untaken)
            case "tip" if told.tip.wager.by_wallet:
                self._tip(told.tip.wager, untaken)
            case "settled":
                self._settle(told.round, [told.settled])
                self._standings.settled(told.round, told.settled)
                self.open.crowd.update(_figures([told.settled]))

    def _wager(self, wager: pb.Wager, untaken: set[str]) -> None:
        if wager.state == pb.WAGER_STATE_CONFIRMED:
            self.open.counted[wager.id] = _sum(wager)
        elif wager.state == pb.WAGER_STATE_REFUNDED and wager.id in self.open.counted:
            self.open.refunded[wager.id] = self.open.counted.pop(wager.id)
        elif wager.state == pb.WAGER_STATE_FAILED and wager.id in untaken:
            self.open.debited.pop(wager.id, None)

    def _tip(self, wager: pb.Wager, untaken: set[str]) -> None:
        if wager.state == pb.WAGER_STATE_PENDING:
            return
        if self.open.tips.pop(wager.id, None) != _sum(wager):
            raise Wrong(f"tip {wager.id} is not what was debited for it")
        if wager.state == pb.WAGER_STATE_CONFIRMED:
            self.open.wins_due[wager.id] = (wager.player, wager.currency, 0)
        elif wager.id not in untaken:
            self.open.debited[wager.id] = _sum(wager)

    def _transfer(self, transfer: pb.Transfer) -> None:
        if transfer.kind == pb.TRANSFER_KIND_CLOSE and not transfer.amount:
            return
        # A tip is a round of its own.
        debits = self.open.tips if transfer.round == transfer.id else self.open.debited
        if transfer.kind == pb.TRANSFER_KIND_DEBIT and transfer.id not in debits:
            debits[transfer.id] = _sum(transfer)
            return
        due = self.open.wins_due if transfer.kind == pb.TRANSFER_KIND_WIN else self.open.debited
        if due.pop(transfer.reference, None) != _sum(transfer):
            raise Wrong(f"transfer {transfer.id} matches no stake or payout")

    def _settle(self, round_id: str, positions: Sequence[pb.SeatResult]) -> None:
        for payout in (payout for seat in positions for payout in seat.payouts[:]):
            wager = payout.wager
            stakes = self.open.refunded if payout.outcome == pb.OUTCOME_VOID else self.open.counted
            if stakes.pop(wager.id, None) != _sum(wager):
                raise Wrong(f"wager {wager.id} is paid, but was not staked so")
            if wager.by_wallet and payout.outcome != pb.OUTCOME_VOID:
                if self.open.debited.pop(wager.id, None) != _sum(wager):
                    raise Wrong(f"wager {wager.id} is not what was debited for it")
                self.open.wins_due[wager.id] = (wager.player, wager.currency, payout.amount)
        post(self._verdict, round_id, positions, 1)

    def _end(self, result: pb.RoundResult) -> None:
        self._settle(result.round, result.seats)
        self._close_round()
        if (self.open.crowd or result.crowd) and self.open.crowd != _stated(result):
            raise Wrong(f"the totals of round {result.round} are not those of its crowd's payouts")
        self.open.crowd.clear()
        self._standings.ended(result)
        self._verdict.rounds += 1

    def _close_round(self) -> None:
        if left := self.open.counted or self.open.debited:
            raise Wrong(f"the stake of wager {min(left)} is neither settled nor given back")
        self.open.refunded.clear()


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


def _payouts(positions: _Positions) -> Iterator[pb.Payout]:
    return (payout for position in positions for payout in position.payouts)


def _stakes(positions: _Positions) -> dict[str, _Sum]:
    return {payout.wager.id: _sum(payout.wager) for payout in _payouts(positions)}


def _owed(before: _Positions, after: _Positions) -> Counter[tuple[str, str]]:
    owed: Counter[tuple[str, str]] = Counter()
    for positions, sign in ((before, -1), (after, 1)):
        for payout in _payouts(positions):
            if payout.wager.by_wallet:
                owed[payout.wager.player, payout.wager.currency] += sign * payout.amount
    return owed


def _moved(transfers: list[pb.Transfer], positions: _Positions) -> Counter[tuple[str, str]]:
    """Towards each player: a win or the rollback of a debit pays, and the rollback of a win takes back."""
    moved: Counter[tuple[str, str]] = Counter()
    stakes = _stakes(positions)
    for transfer in transfers:
        sign = 1 if transfer.reference in stakes else -1
        moved[transfer.player, transfer.currency] += sign * transfer.amount
    return moved


def _counted(result: pb.RoundResult) -> Counter[str]:
    """What supervisors have moved, by currency."""
    return sum((Counter({each.currency: each.amount}) for each in result.moved), Counter())


def _changed(before: _Positions, after: _Positions) -> Counter[str]:
    was = {payout.wager.id: payout.amount for payout in _payouts(before)}
    changed: Counter[str] = Counter()
    for payout in _payouts(after):
        changed[payout.wager.currency] += abs(payout.amount - was[payout.wager.id])
    return changed


def _figures(positions: _Positions) -> Counter[_Figure]:
    figures: Counter[_Figure] = Counter()
    for each in positions:
        void = all(payout.outcome == pb.OUTCOME_VOID for payout in each.payouts)
        for name, amount in zip(_FIGURES, (1, void, each.staked, each.paid), strict=True):
            figures[each.seat, each.currency, name] += amount
    return figures


def _stated(result: pb.RoundResult) -> Counter[_Figure]:
    return Counter(
        {
            (total.seat, total.currency, name): getattr(total, name)
            for total in result.crowd
            for name in _FIGURES
        }
    )
