"""Rulings on a settled round. The journal is never edited: the difference is a new, compensating entry."""

from collections import Counter

from cutcard import v1 as pb
from cutcard.blackjack.rules.side_bets import TWENTY_ONE_PLUS_THREE
from cutcard.table import settlement, wagers
from cutcard.table.plan import Plan
from cutcard.table.refusal import Refusal, cannot_rule
from cutcard.table.state import MAX_STAKE, State

_MAX_PAYOUT = MAX_STAKE * (1 + max(TWENTY_ONE_PLUS_THREE.values()))


def void(state: State, ruling: pb.Ruling.VoidSettled, standing: pb.RoundResult) -> Plan:
    payouts = [p for p in _payouts(state, ruling.round, standing) if ruling.seat in (0, p.wager.seat)]
    if not payouts:
        raise Refusal(pb.REASON_NOT_FOUND, f"seat {ruling.seat} had no stake in round {standing.round}")
    changes = [(old, pb.Payout(wager=old.wager)) for old in payouts if old.outcome != pb.OUTCOME_VOID]
    if not changes:
        raise cannot_rule("those stakes have already been voided")
    for _, new in changes:
        settlement.mark_void(new)
        new.wager.state, new.wager.reason = pb.WAGER_STATE_REFUNDED, "voided after the round"
    return _plan(state, standing, changes)


def adjust(state: State, ruling: pb.Ruling.Adjust, standing: pb.RoundResult) -> Plan:
    old = next((p for p in _payouts(state, ruling.round, standing) if p.wager.id == ruling.wager), None)
    if old is None:
        raise Refusal(pb.REASON_NOT_FOUND, f"round {standing.round} has no wager {ruling.wager[:120]!r}")
    if not 0 <= ruling.payout <= _MAX_PAYOUT:
        raise Refusal(pb.REASON_BAD_REQUEST, f"a payout is 0 to {_MAX_PAYOUT}, not {ruling.payout}")
    if old.outcome == pb.OUTCOME_VOID:
        raise cannot_rule(f"wager {old.wager.id} was voided, so it has no payout to adjust")
    if ruling.payout == old.amount:
        raise cannot_rule(f"wager {old.wager.id} already pays {old.amount}")
    explanation = f"set by a supervisor: {old.wager.amount} staked, {ruling.payout} back"
    new = pb.Payout(
        wager=old.wager, outcome=pb.OUTCOME_ADJUSTED, amount=ruling.payout, explanation=explanation
    )
    return _plan(state, standing, [(old, new)])


def _payouts(state: State, named: str, standing: pb.RoundResult) -> list[pb.Payout]:
    if named and named == state.round_id:
        raise cannot_rule(f"round {named} is still open: halt the table to void or mend it")
    if not named or standing.round != named:
        raise Refusal(pb.REASON_NOT_FOUND, f"this table has no settled round {named[:100]!r}")
    return [payout for seat in standing.seats for payout in seat.payouts]


def _plan(state: State, before: pb.RoundResult, changes: list[tuple[pb.Payout, pb.Payout]]) -> Plan:
    moved: Counter[str] = Counter()
    lines = []
    for old, new in changes:
        new.revision = old.revision + 1
        wager = old.wager
        moved[wager.currency] += abs(new.amount - old.amount)
        lines.append(
            f"Seat {wager.seat}, wager {wager.id}: {new.amount} comes back in place of {old.amount} "
            f"({wager.currency}, minor units)."
        )

    def carry_out() -> None:
        after = _amended(before, {new.wager.id: new for _, new in changes})
        state.events.append(pb.Event(round_amended=pb.RoundAmended(before=before, after=after)))
        if state.last_result is not None and state.last_result.round == after.round:
            state.last_result = after
        for old, new in changes:
            wager = old.wager
            wagers.roll_back(state, before.round, wager, wagers.win_id(wager.id, old.revision), old.amount)
            if new.outcome == pb.OUTCOME_VOID:
                wagers.roll_back(state, before.round, wager, wager.id, wager.amount)
            else:
                wagers.pay(state, before.round, wager, new.amount, new.revision)

    return Plan(lines, carry_out, dict(moved))


def _amended(before: pb.RoundResult, changed: dict[str, pb.Payout]) -> pb.RoundResult:
    after = pb.RoundResult()
    after.CopyFrom(before)
    after.revision += 1
    for seat in after.seats:
        for payout in seat.payouts:
            if payout.wager.id in changed:
                payout.CopyFrom(changed[payout.wager.id])
        settlement.add_up(seat)
    after.void = all(payout.outcome == pb.OUTCOME_VOID for seat in after.seats for payout in seat.payouts)
    return after
