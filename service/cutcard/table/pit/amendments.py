"""Rulings on a settled round. The journal is never edited: the difference is a new, compensating entry."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.currencies import journaled_places
from cutcard.phrases import Money, Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.phrases.names import wager_named
from cutcard.refusal import Refused
from cutcard.table.bounds import MAX_STAKE
from cutcard.table.pit.plan import Plan, cannot_rule
from cutcard.table.pit.second_supervisor import add_moved
from cutcard.table.pit.targets import concerns
from cutcard.table.stakes import settlement
from cutcard.table.state import State

# The largest stake at 100:1. A wager that paid more, at longer odds, can still be brought down.
_MAX_PAYOUT = MAX_STAKE * 101
_MAX_PERCENT = 1000
# A preview adds up the crowd's wagers if there are more than this.
_MOST_LISTED = 10


class _Change(NamedTuple):
    """One position as it stands, and those of its payouts that change, each with what it becomes."""

    position: pb.SeatResult
    in_crowd: bool
    payouts: list[tuple[pb.Payout, pb.Payout]]


def void(state: State, ruling: pb.Ruling, standing: pb.RoundResult, erased: Container[str]) -> Plan:
    _require_settled(state, ruling.void_settled.round, standing)
    if not any(concerns(ruling, each) for each in (*standing.seats, *standing.positions)):
        seat, round = ruling.void_settled.seat, standing.round
        if ruling.void_settled.player or ruling.void_settled.HasField("path"):
            raise Refused(pb.REASON_NOT_FOUND, phrase("nobody-had-stake", round=round))
        raise Refused(pb.REASON_NOT_FOUND, phrase("seat-had-no-stake", seat=seat, round=round))

    def voided(old: pb.Payout) -> pb.Payout:
        new = pb.Payout(wager=old.wager)
        settlement.mark_void(new)
        new.wager.state = pb.WAGER_STATE_REFUNDED
        new.wager.reason_phrase.CopyFrom(encode(phrase("refund-voided-later")))
        return new

    if not (changes := _changes(ruling, standing, voided)):
        raise cannot_rule(phrase("already-voided"))
    return _plan(state, standing, changes, erased, ruling.supervisor)


def adjust(state: State, ruling: pb.Ruling, standing: pb.RoundResult, erased: Container[str]) -> Plan:
    _require_settled(state, ruling.adjust.round, standing)
    wager, amount = ruling.adjust.wager, ruling.adjust.payout
    named = (each for each in (*standing.seats, *standing.positions) if concerns(ruling, each))
    old = next((payout for each in named for payout in each.payouts if payout.wager.id == wager), None)
    if old is None:
        why = phrase("no-such-wager", round=standing.round, given=repr(wager[:120]))
        raise Refused(pb.REASON_NOT_FOUND, why)
    if not 0 <= amount <= _MAX_PAYOUT:
        why = phrase("bad-payout", most=Money.of(_MAX_PAYOUT, old.wager), given=Money.of(amount, old.wager))
        raise Refused(pb.REASON_BAD_REQUEST, why)
    if old.outcome == pb.OUTCOME_VOID:
        raise cannot_rule(phrase("wager-was-voided", wager=wager_named(old.wager)))
    if amount == old.amount:
        paid = Money.of(old.amount, old.wager)
        raise cannot_rule(phrase("wager-already-pays", wager=wager_named(old.wager), amount=paid))
    changes = _changes(
        ruling, standing, lambda each: _adjusted(each, amount) if each.wager.id == wager else None
    )
    return _plan(state, standing, changes, erased, ruling.supervisor)


def adjust_hand(state: State, ruling: pb.Ruling, standing: pb.RoundResult, erased: Container[str]) -> Plan:
    """What free stakes won stays as it was."""
    target = ruling.adjust_hand
    _require_settled(state, target.round, standing)
    if target.percent > _MAX_PERCENT:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("bad-percent", most=_MAX_PERCENT, given=target.percent))
    if not target.hand or not (target.seat or standing.HasField("common")):
        raise Refused(pb.REASON_BAD_REQUEST, phrase("name-seat-and-hand"))

    def regraded(old: pb.Payout) -> pb.Payout | None:
        amount = old.wager.amount * target.percent // 100 + old.free_win
        if (
            old.wager.kind not in settlement.ON_A_HAND
            or old.wager.hand != target.hand
            or amount == old.amount
        ):
            return None
        new = _adjusted(old, amount)
        new.free_win = old.free_win
        return new

    if not (changes := _changes(ruling, standing, regraded)):
        raise cannot_rule(phrase("hand-needs-no-change"))
    plan = _plan(state, standing, changes, erased, ruling.supervisor)
    hand = phrase("option-hand", of=_place_named(target, standing), hand=target.hand)
    plan.lines.insert(0, phrase("effect-hand-adjusted", hand=hand, percent=target.percent))
    return plan


def _place_named(target: pb.Ruling.AdjustHand, standing: pb.RoundResult) -> Phrase:
    if not standing.HasField("common"):
        return phrase("option-seat", seat=target.seat)
    for path in standing.common.paths:
        if target.HasField("path") and path.name == target.path:
            return phrase("option-path", path=path.name or "-", players=path.players)
    return phrase("option-common-hand")


def _require_settled(state: State, named: str, standing: pb.RoundResult) -> None:
    if named and named == state.rounds.id:
        raise cannot_rule(phrase("round-still-open", round=named))
    if not named or standing.round != named:
        raise Refused(pb.REASON_NOT_FOUND, phrase("no-settled-round", given=repr(named[:100])))


def _adjusted(old: pb.Payout, amount: int) -> pb.Payout:
    new = pb.Payout(wager=old.wager)
    settlement.set_payout(new, pb.OUTCOME_ADJUSTED, amount, phrase("pays-adjusted"))
    return new


def _changes(
    ruling: pb.Ruling, standing: pb.RoundResult, change: Callable[[pb.Payout], pb.Payout | None]
) -> list[_Change]:
    """A payout that is void stays so."""
    changes = []
    for in_crowd, positions in ((False, standing.seats), (True, standing.positions)):
        for position in (each for each in positions if concerns(ruling, each)):
            counted = (old for old in position.payouts if old.outcome != pb.OUTCOME_VOID)
            if payouts := [(old, new) for old in counted if (new := change(old)) is not None]:
                for old, new in payouts:
                    new.revision = old.revision + 1
                changes.append(_Change(position, in_crowd, payouts))
    return changes


def _plan(
    state: State, standing: pb.RoundResult, changes: list[_Change], erased: Container[str], by: str
) -> Plan:
    every = [pair for change in changes for pair in change.payouts]
    moved: Counter[str] = Counter()
    for old, new in every:
        moved[old.wager.currency] += abs(new.amount - old.amount)
    lines = _lines(changes, erased)
    transfers = state.rounds.transfers
    if transfers.hold.covers(standing) and any(old.wager.by_wallet for old, _ in every):
        lines.append(phrase("effect-held"))

    def order(change: _Change) -> None:
        transfers.hold.note_amended(standing)
        for old, new in change.payouts:
            transfers.take_back_win(standing.round, old)
            if new.outcome == pb.OUTCOME_VOID:
                transfers.return_stake(standing.round, old.wager)
            else:
                transfers.pay(standing.round, old.wager, new.amount, new.revision)

    def carry_out() -> None:
        before, after = _without_positions(standing), _without_positions(standing)
        after.revision += 1
        first_sequence = state.out.sequence if any(change.in_crowd for change in changes) else 0
        if state.session.settings.configured_engine.counts_moved_by_round:
            del after.moved[:]
            after.moved.extend(add_moved(before.moved, by, moved))

        def amend_position(change: _Change) -> None:
            was = change.position
            amended = state.out.tell(was.player, was.operator, standing.round).amended
            amended.before.CopyFrom(was)
            amended.after.CopyFrom(was)
            _apply(amended.after, change)
            total = next(
                each for each in after.crowd if (each.seat, each.currency) == (was.seat, was.currency)
            )
            total.paid += amended.after.paid - was.paid
            total.void_positions += _is_void(amended.after)
            order(change)

        def finish() -> None:
            seats = {change.position.seat: change for change in changes if not change.in_crowd}
            for seat in after.seats:
                if seat.seat in seats:
                    _apply(seat, seats[seat.seat])
            crowd_is_void = all(total.void_positions == total.positions for total in after.crowd)
            after.void = crowd_is_void and all(map(_is_void, after.seats))
            state.rounds.amend(before, after, first_sequence)
            state.procedure.orders.follow_amendment(after)
            for change in seats.values():
                order(change)

        state.out.for_each([change for change in changes if change.in_crowd], amend_position)
        state.out.then(finish)

    return Plan(lines, carry_out, dict(moved))


def _lines(changes: list[_Change], erased: Container[str]) -> list[Phrase]:
    crowd = [pair for change in changes if change.in_crowd for pair in change.payouts]
    summed = len(crowd) > _MOST_LISTED
    lines = []
    for change in changes:
        for old, new in () if summed and change.in_crowd else change.payouts:
            wager = old.wager
            was, now = Money.of(old.amount, wager), Money.of(new.amount, wager)
            if change.in_crowd:
                line = phrase(
                    "effect-player-amended", player=wager.player, wager=wager_named(wager), was=was, now=now
                )
            else:
                line = phrase(
                    "effect-amended",
                    seat=wager.seat,
                    wager=wager_named(wager),
                    was=was,
                    now=now,
                    currency=wager.currency,
                )
            lines.append(line)
            if wager.id in erased:
                lines.append(phrase("effect-cannot-be-paid", seat=wager.seat, wager=wager_named(wager)))
    if summed:
        lines += _summed(crowd)
        if unpayable := sum(old.wager.id in erased for old, _ in crowd):
            lines.append(phrase("effect-some-cannot-be-paid", wagers=unpayable))
    return lines


def _summed(payouts: Iterable[tuple[pb.Payout, pb.Payout]]) -> Iterable[Phrase]:
    by_currency: dict[str, list[tuple[pb.Payout, pb.Payout]]] = {}
    for pair in payouts:
        by_currency.setdefault(pair[0].wager.currency, []).append(pair)
    for currency, pairs in sorted(by_currency.items()):
        places = journaled_places(pairs[0][0].wager)
        was, now = (
            Money(sum(each.amount for each in side), currency, places) for side in zip(*pairs, strict=True)
        )
        yield phrase("effect-crowd-amended", wagers=len(pairs), was=was, now=now)


def _apply(position: pb.SeatResult, change: _Change) -> None:
    changed = {new.wager.id: new for _, new in change.payouts}
    for payout in position.payouts:
        if payout.wager.id in changed:
            payout.CopyFrom(changed[payout.wager.id])
    settlement.add_up(position)


def _is_void(position: pb.SeatResult) -> bool:
    return all(payout.outcome == pb.OUTCOME_VOID for payout in position.payouts)


def _without_positions(standing: pb.RoundResult) -> pb.RoundResult:
    copy = pb.RoundResult()
    copy.CopyFrom(standing)
    del copy.positions[:]
    return copy
