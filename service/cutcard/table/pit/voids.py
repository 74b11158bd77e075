"""Rulings that free a seat, take positions out of the open round, or call the round off."""

from collections import Counter
from collections.abc import Iterable

from cutcard import v1 as pb
from cutcard.blackjack.round.position import Place
from cutcard.phrases import Money, Phrase, phrase
from cutcard.table import messages
from cutcard.table.bounds import require_seat
from cutcard.table.dealing import cards, ending
from cutcard.table.pit.halts import end_halt
from cutcard.table.pit.plan import Plan, cannot_rule, require_halted
from cutcard.table.pit.second_supervisor import add_moved
from cutcard.table.players import offers, seating
from cutcard.table.rounds.round import Round
from cutcard.table.stakes.wager import Wager
from cutcard.table.state import State


def void_seat(state: State, ruling: pb.Ruling.VoidSeat, by: str) -> Plan:
    require_halted(state, phrase("to-void-seat"))
    round, places = _require_named(state, ruling)
    ledger, felt = round.ledger, round.felt
    stakes = [wager for place in places for wager in ledger.at(place)]

    def carry_out() -> None:
        _note_moved(state, round, by, stakes)
        # Before the deal, they are left out of the round altogether.
        give_back = ledger.void if felt else ledger.refund_place
        reason = phrase("refund-player-voided") if places[0].player else phrase("refund-seat-voided")
        state.out.for_each(places, lambda place: give_back(place, reason))
        if felt:
            had_offers = bool(felt.offers)
            round.take_out(places)
            state.out.then(lambda: state.out.add(messages.mended(felt)))
            if had_offers and not felt.offers:
                state.out.then(lambda: offers.announce_closed(state))

    lines = [phrase("effect-seat-out", seat=place.seat) for place in places if not place.player]
    if crowd := {place.player for place in places if place.player}:
        lines.append(phrase("effect-players-out", players=len(crowd), first=min(crowd)))
    lines += [*_refunds(stakes), *_held(state, stakes)]
    return Plan([*lines, phrase("effect-stays-halted")], carry_out, _by_currency(stakes))


def _require_named(state: State, ruling: pb.Ruling.VoidSeat) -> tuple[Round, tuple[Place, ...]]:
    """The bets behind go out with a seat's own player."""
    round, seat, by_path = state.rounds.current, ruling.seat, ruling.HasField("path")
    if seat or not (ruling.player or state.session.settings.rules.common):
        require_seat(seat)
    if round:
        ledger, felt = round.ledger, round.felt
        named = {
            place
            for place in (ledger.places_of(ruling.player) if ruling.player else ledger.places)
            if seat in (0, place.seat)
            and (
                not by_path or (felt and felt.rules.common and felt.positions[place].box.path == ruling.path)
            )
        }
        if named:
            return round, tuple(sorted(p for p in ledger.places if p in named or Place(p.seat) in named))
    whole_seat = seat and not (ruling.player or by_path)
    raise cannot_rule(phrase("seat-has-no-stake", seat=seat) if whole_seat else phrase("nobody-has-stake"))


def free_seat(state: State, ruling: pb.Ruling.FreeSeat, by: str) -> Plan:
    number, round = ruling.seat, state.rounds.current
    require_seat(number)
    if not state.session.settings.engine.plays_for_leavers:
        raise cannot_rule(phrase("engine-cannot-free-seats"))
    if number not in state.session.seats.taken:
        raise cannot_rule(phrase("seat-empty", seat=number))
    stakes: list[Wager] = []
    if seating.is_committed(state, number):
        lines = [phrase("effect-seat-freed-later", seat=number)]
    else:
        stakes = round.ledger.of_seat(number) if round else []
        lines = [phrase("effect-seat-freed", seat=number), *_refunds(stakes)]

    def carry_out() -> None:
        if round:
            _note_moved(state, round, by, stakes)
        seating.vacate(state, number, "ruling")

    return Plan(lines + _held(state, stakes), carry_out, _by_currency(stakes))


def void_round(state: State, by: str) -> Plan:
    require_halted(state, phrase("to-void-round"))
    round, queue = state.rounds.staked, list(state.halt.queue)
    stakes = list(round.ledger.wagers.values()) if round else []

    def carry_out() -> None:
        end_halt(state)
        for drawn in queue:
            cards.discard(state, drawn, "ruling")
        if round is None:
            state.rounds.withdraw()
            return
        _note_moved(state, round, by, stakes)
        round.close()
        reason = phrase("refund-round-voided")
        state.out.for_each(sorted(round.ledger.places), lambda place: round.ledger.void(place, reason))
        state.out.then(lambda: finish(round))

    def finish(round: Round) -> None:
        if round.felt and round.felt.held:
            cards.burn_on_felt(state, round.felt, round.felt.held, "ruling")
        if round.felt:
            state.procedure.orders.drop(lambda order: order.kind != pb.ORDER_KIND_KEEP)
            state.procedure.orders.give(pb.ORDER_KIND_LAY_OUT, phrase("order-clear-felt"))
        ending.end(state)

    lines = [phrase("effect-round-void", round=round.id) if round else phrase("effect-no-stakes")]
    lines += [*_refunds(stakes), *_held(state, stakes)]
    if queue:
        lines.append(phrase("effect-waiting-burned", cards=len(queue)))
    return Plan([*lines, phrase("effect-halt-ends")], carry_out, _by_currency(stakes))


def _note_moved(state: State, round: Round, by: str, stakes: Iterable[Wager]) -> None:
    if state.session.settings.configured_engine.counts_moved_by_round:
        round.ledger.note_moved(add_moved(round.ledger.moved, by, _by_currency(stakes)))


def _held(state: State, stakes: Iterable[Wager]) -> list[Phrase]:
    held = state.rounds.transfers.hold.round == state.rounds.id and any(wager.by_wallet for wager in stakes)
    return [phrase("effect-held")] if held else []


def _refunds(stakes: Iterable[Wager]) -> list[Phrase]:
    totals: Counter[tuple[int, str, int | None]] = Counter()
    for wager in stakes:
        # A crowd is added up, as seat 0.
        totals[0 if wager.in_crowd else wager.seat, wager.currency, wager.decimal_places] += wager.amount
    return [
        phrase("effect-refund", seat=seat, amount=Money(amount, currency, places), currency=currency)
        if seat
        else phrase("effect-crowd-refund", amount=Money(amount, currency, places))
        for (seat, currency, places), amount in sorted(totals.items(), key=lambda total: total[0][:2])
    ]


def _by_currency(stakes: Iterable[Wager]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for wager in stakes:
        totals[wager.currency] += wager.amount
    return dict(totals)
