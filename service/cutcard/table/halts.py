"""Rulings that halt a table and get it going again: resume, a keyed card, and the voids."""

from collections import Counter
from collections.abc import Iterable

from cutcard import v1 as pb
from cutcard.table import (
    between,
    flow,
    irregularities,
    messages,
    needs,
    offers,
    reads,
    seats,
    settlement,
    wagers,
)
from cutcard.table.plan import Plan, require_card, require_halted
from cutcard.table.refusal import Refusal, cannot_rule
from cutcard.table.shoe import Drawn
from cutcard.table.state import MAX_QUEUED_READS, State, Wager

_FATES = {
    pb.FATE_DEAL: "is taken as a card drawn now",
    pb.FATE_BURN: "is burned",
    pb.FATE_STRIKE: "is struck: no card left the shoe",
}


def halt(state: State) -> Plan:
    if state.halt is not None:
        raise cannot_rule("the table is already halted")
    return Plan(
        ["The table halts: its timers stop, and reads are queued."],
        lambda: irregularities.halt(state, "supervisor", "A supervisor halted the table."),
    )


def resume(state: State, ruling: pb.Ruling.Resume) -> Plan:
    if state.halt is None:
        raise cannot_rule("the table is not halted, so there is nothing to resume")
    if unknown := set(ruling.reads) - {drawn.read for drawn in state.queue}:
        raise Refusal(pb.REASON_NOT_FOUND, f"read {min(unknown)} is not queued")
    fates = [
        (drawn, ruling.reads.get(drawn.read, pb.FATE_DEAL if drawn.keyed else pb.FATE_UNSPECIFIED))
        for drawn in state.queue
    ]
    if open_reads := [str(drawn.read) for drawn, fate in fates if fate not in _FATES]:
        raise cannot_rule(f"say whether to deal, burn or strike each queued read: {', '.join(open_reads)}")

    def carry_out() -> None:
        _end_halt(state)
        for drawn, fate in fates:
            if fate == pb.FATE_STRIKE:
                state.events.append(messages.set_aside(drawn.read, fate, "ruling"))
            elif fate == pb.FATE_BURN:
                reads.discard(state, drawn, "ruling")
            else:
                flow.proceed(state)
                reads.arrive(state, drawn)

    kind, seat, _ = needs.need(state)
    lines = [f"Play goes on: the table waits for {needs.in_words(kind, seat)}."]
    if state.round and state.has_stakes and state.round.gap_in_halt:
        lines.append("The reader may have missed a card: you confirm that the felt matches the screen.")
    return Plan(lines + [_fate_in_words(drawn, fate) for drawn, fate in fates], carry_out)


def key_card(state: State, ruling: pb.Ruling.KeyCard) -> Plan:
    drawn = Drawn(state.sequence, require_card(ruling.card), state.now_ms, keyed=True)
    if state.halt is None:
        kind, seat, _ = needs.need(state)
        if kind not in (pb.DUE_KIND_CARD, pb.DUE_KIND_BURN):
            raise cannot_rule(f"no card is due: the table waits for {needs.in_words(kind, seat)}")
        line = f"The keyed card is taken as {needs.in_words(kind, seat)}."
        return Plan([line], lambda: reads.arrive(state, drawn))
    if len(state.queue) >= MAX_QUEUED_READS:
        raise cannot_rule(f"{MAX_QUEUED_READS} reads are queued, which is the limit: resume or void first")

    def carry_out() -> None:
        state.queue.insert(sum(queued.keyed for queued in state.queue), drawn)
        state.events.append(messages.set_aside(drawn.read, pb.FATE_QUEUE, "ruling"))

    return Plan(["The keyed card is queued ahead of the reader's, and is dealt when you resume."], carry_out)


def void_seat(state: State, ruling: pb.Ruling.VoidSeat) -> Plan:
    require_halted(state, "void a seat")
    number, round = ruling.seat, state.round
    seats.require_number(number)
    stakes = [wager for wager in round.wagers if wager.seat == number] if round else []
    if round is None or not stakes:
        raise cannot_rule(f"seat {number} has no stake in the open round")

    def carry_out() -> None:
        counted = wagers.refund_seat(state, round, number, "the seat was voided")
        if felt := round.felt:
            round.voided += counted
            if felt.need.seat == number:
                round.unpaid.clear()
            last_to_answer = list(felt.offers) == [number]
            felt.void(number)
            state.events.append(messages.mended(felt))
            if last_to_answer:
                offers.announce_closed(state)

    lines = [f"Seat {number} is out of the round.", *_refunds_in_words(stakes), "The table stays halted."]
    return Plan(lines, carry_out, _by_currency(stakes))


def void_round(state: State) -> Plan:
    require_halted(state, "void the round")
    round, queue = state.round if state.has_stakes else None, list(state.queue)
    stakes = round.wagers if round else []

    def carry_out() -> None:
        _end_halt(state)
        for drawn in queue:
            reads.discard(state, drawn, "ruling")
        if round:
            settlement.void(state, round)
        else:
            between.withdraw(state)

    lines = [f"Round {round.id} is void." if round else "No stakes are down.", *_refunds_in_words(stakes)]
    lines += [_fate_in_words(drawn, pb.FATE_BURN) for drawn in queue]
    return Plan([*lines, "The halt ends."], carry_out, _by_currency(stakes))


def _end_halt(state: State) -> None:
    state.halt, state.queue, state.notice = None, [], ""
    if state.round:
        state.round.gap_in_halt = False
    seats.restart_idle_time(state)
    state.events.append(pb.Event(resumed=pb.Resumed()))


def _fate_in_words(drawn: Drawn, fate: pb.Fate.ValueType) -> str:
    if not drawn.card and fate == pb.FATE_DEAL:
        return (
            f"Read {drawn.read} is a misread: the table halts there again, so that you can key the card in."
        )
    return f"Read {drawn.read} {_FATES[fate]}."


def _refunds_in_words(stakes: Iterable[Wager]) -> list[str]:
    totals: Counter[tuple[int, str]] = Counter()
    for wager in stakes:
        totals[wager.seat, wager.currency] += wager.amount
    return [
        f"Seat {seat} gets back {amount} ({currency}, minor units)."
        for (seat, currency), amount in sorted(totals.items())
    ]


def _by_currency(stakes: Iterable[Wager]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for wager in stakes:
        totals[wager.currency] += wager.amount
    return dict(totals)
