"""Rulings on a settled round. The journal is never edited: the difference is a new, compensating entry."""

from collections import Counter
from collections.abc import Container

from cutcard import v1 as pb
from cutcard.phrases import Money, phrase
from cutcard.phrases.encoding import encode
from cutcard.refusal import Refused
from cutcard.table.bounds import MAX_STAKE
from cutcard.table.pit.plan import Plan, cannot_rule
from cutcard.table.pit.second_supervisor import add_moved
from cutcard.table.stakes import settlement
from cutcard.table.state import State

# The largest stake at 100:1. A wager that paid more, at longer odds, can still be brought down.
_MAX_PAYOUT = MAX_STAKE * 101


def void(
    state: State, ruling: pb.Ruling.VoidSettled, standing: pb.RoundResult, erased: Container[str], by: str
) -> Plan:
    payouts = [p for p in _payouts(state, ruling.round, standing) if ruling.seat in (0, p.wager.seat)]
    if not payouts:
        raise Refused(
            pb.REASON_NOT_FOUND, phrase("seat-had-no-stake", seat=ruling.seat, round=standing.round)
        )
    changes = [(old, pb.Payout(wager=old.wager)) for old in payouts if old.outcome != pb.OUTCOME_VOID]
    if not changes:
        raise cannot_rule(phrase("already-voided"))
    for _, new in changes:
        settlement.mark_void(new)
        new.wager.state = pb.WAGER_STATE_REFUNDED
        new.wager.reason_phrase.CopyFrom(encode(phrase("refund-voided-later")))
    return _plan(state, standing, changes, erased, by)


def adjust(
    state: State, ruling: pb.Ruling.Adjust, standing: pb.RoundResult, erased: Container[str], by: str
) -> Plan:
    old = next((p for p in _payouts(state, ruling.round, standing) if p.wager.id == ruling.wager), None)
    if old is None:
        why = phrase("no-such-wager", round=standing.round, given=repr(ruling.wager[:120]))
        raise Refused(pb.REASON_NOT_FOUND, why)
    wager = old.wager.id
    if not 0 <= ruling.payout <= _MAX_PAYOUT:
        why = phrase(
            "bad-payout", most=Money.of(_MAX_PAYOUT, old.wager), given=Money.of(ruling.payout, old.wager)
        )
        raise Refused(pb.REASON_BAD_REQUEST, why)
    if old.outcome == pb.OUTCOME_VOID:
        raise cannot_rule(phrase("wager-was-voided", wager=wager))
    if ruling.payout == old.amount:
        raise cannot_rule(phrase("wager-already-pays", wager=wager, amount=Money.of(old.amount, old.wager)))
    new = pb.Payout(wager=old.wager)
    settlement.set_payout(new, pb.OUTCOME_ADJUSTED, ruling.payout, phrase("pays-adjusted"))
    return _plan(state, standing, [(old, new)], erased, by)


def _payouts(state: State, named: str, standing: pb.RoundResult) -> list[pb.Payout]:
    if named and named == state.rounds.id:
        raise cannot_rule(phrase("round-still-open", round=named))
    if not named or standing.round != named:
        raise Refused(pb.REASON_NOT_FOUND, phrase("no-settled-round", given=repr(named[:100])))
    return [payout for seat in standing.seats for payout in seat.payouts]


def _plan(
    state: State,
    before: pb.RoundResult,
    changes: list[tuple[pb.Payout, pb.Payout]],
    erased: Container[str],
    by: str,
) -> Plan:
    moved: Counter[str] = Counter()
    lines = []
    for old, new in changes:
        new.revision = old.revision + 1
        wager, currency = old.wager, old.wager.currency
        moved[currency] += abs(new.amount - old.amount)
        was, now = Money.of(old.amount, old.wager), Money.of(new.amount, old.wager)
        lines.append(
            phrase("effect-amended", seat=wager.seat, wager=wager.id, was=was, now=now, currency=currency)
        )
        if wager.id in erased:
            lines.append(phrase("effect-cannot-be-paid", seat=wager.seat, wager=wager.id))
    if state.rounds.transfers.hold.covers(before) and any(old.wager.by_wallet for old, _ in changes):
        lines.append(phrase("effect-held"))

    def carry_out() -> None:
        after = _amended(before, {new.wager.id: new for _, new in changes})
        if state.session.settings.configured_engine.counts_moved_by_round:
            del after.moved[:]
            after.moved.extend(add_moved(before.moved, by, moved))
        state.rounds.amend(before, after)
        transfers = state.rounds.transfers
        for old, new in changes:
            transfers.take_back_win(before.round, old)
            if new.outcome == pb.OUTCOME_VOID:
                transfers.return_stake(before.round, old.wager)
            else:
                transfers.pay(before.round, old.wager, new.amount, new.revision)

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
