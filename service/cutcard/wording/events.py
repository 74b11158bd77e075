"""Puts an event into plain words. It sees no input, so it can tell no secret card."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.engines import ENGINE_1
from cutcard.wording.amounts import money, priced
from cutcard.wording.fields import fill

_WAGERS = {
    pb.WAGER_KIND_BET: "bet",
    pb.WAGER_KIND_DOUBLE: "double",
    pb.WAGER_KIND_SPLIT: "split",
    pb.WAGER_KIND_INSURANCE: "insurance",
    pb.WAGER_KIND_PERFECT_PAIRS: "Perfect Pairs",
    pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE: "21+3",
}
_TRANSFER_STATES = {
    pb.TRANSFER_STATE_UNSPECIFIED: "unknown",
    pb.TRANSFER_STATE_OWED: "on its way to the wallet",
    pb.TRANSFER_STATE_TAKEN: "taken by the wallet",
    pb.TRANSFER_STATE_PARKED: "not paid, and parked for a supervisor",
    pb.TRANSFER_STATE_SETTLED_OUTSIDE: "settled by other means",
}
_FATES = {pb.FATE_BURN: "burned", pb.FATE_STRIKE: "struck", pb.FATE_HOLD: "held", pb.FATE_QUEUE: "queued"}


def in_words(event: pb.Event) -> str:
    """Empty for an event that is not worth telling."""
    kind = event.WhichOneof("kind") or ""
    return _TELLERS[kind](getattr(fill(event), kind)) if kind in _TELLERS else ""


def word(enum: Any, value: int) -> str:
    """An enum's value without its prefix: `double` for CHOICE_DOUBLE."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(value)).removeprefix(prefix).lower() if value in enum.values() else str(value)


def wager_name(wager: pb.Wager) -> str:
    return _WAGERS.get(wager.kind) or (f"side bet {wager.side_bet}" if wager.side_bet else "stake")


def hand_in_words(hand: pb.Hand) -> str:
    if not hand.cards:
        return "no cards"
    total = f"{'soft ' * hand.soft}{hand.total}{', bust' * hand.bust}{', Charlie' * hand.charlie}"
    total += ", free stake" * bool(hand.free_stake)
    down = " and the hole card" * hand.face_down
    return f"{' '.join(hand.cards)} ({'blackjack' if hand.blackjack else total}){down}"


def _hands(hands: Iterable[pb.Hand]) -> str:
    return " | ".join(map(hand_in_words, hands))


def _who(seat: int, hand: int = 1) -> str:
    return f"Seat {seat}{f', hand {hand},' * (hand > 1)}" if seat else "The dealer"


def _due(due: pb.Due) -> str:
    if due.kind == pb.DUE_KIND_DECISION:
        choices = ", ".join(word(pb.Choice, choice) for choice in due.choices)
        return f"{_who(due.seat, due.hand)} is asked, on {'soft ' * due.soft}{due.total}: {choices}."
    offers = (f"seat {o.seat} {' or '.join(word(pb.Offer, each) for each in o.offers)}" for o in due.offers)
    return f"Offered: {'; '.join(offers)}." if due.kind == pb.DUE_KIND_OFFERS else ""


def _dealt(dealt: pb.CardDealt) -> str:
    card = f"{dealt.card or 'the hole card'}{', keyed in by a supervisor' * dealt.keyed}"
    now = f": {hand_in_words(dealt.after)}" if dealt.card and len(dealt.after.cards) > 1 else ""
    return f"{_who(dealt.seat, dealt.hand)} gets {card}{now}."


def _wager(wager: pb.Wager) -> str:
    player = f" by {wager.player}" * bool(wager.player) + " (entered by the dealer)" * wager.by_dealer
    stake = f"{wager_name(wager)} of {priced(wager.amount, wager)}{player}"
    return f"Seat {wager.seat}: {stake}, {word(pb.WagerState, wager.state)}{_after(wager.reason)}."


def _decided(decided: pb.Decided) -> str:
    how = "runs out of time, and so " * decided.timed_out
    entered = ", as entered by the dealer" * decided.by_dealer
    return f"{_who(decided.seat, decided.hand)} {how}{word(pb.Choice, decided.choice)}s{entered}."


def _answered(answer: pb.OfferAnswered) -> str:
    taken = word(pb.Offer, answer.offer).replace("_", " ")
    return f"Seat {answer.seat} {'declines' if answer.offer == pb.OFFER_DECLINE else f'takes {taken}'}."


def _unchecked(assumed: bool) -> str:
    return " The act was assumed, so it is unchecked." * assumed


def _ended(result: pb.RoundResult) -> str:
    if result.void:
        return "The round is void: every stake goes back."
    unchecked = _unchecked("end" in result.assumed)
    return f"The round ends. The dealer has {hand_in_words(result.dealer_hand)}.{unchecked}"


def _ruling(ruling: pb.Ruling, effect: pb.RulingEffect, verb: str, approved_by: str = "") -> str:
    second = f", approved by {approved_by}" * bool(approved_by)
    made = f"{ruling.supervisor} {verb} {ruling.WhichOneof('kind')}{second} ({ruling.reason})."
    return " ".join([made, *effect.lines])


def _proposal_closed(closed: pb.ProposalClosed) -> str:
    who = (
        f"{closed.supervisor} answers a proposal ({closed.reason})"
        if closed.supervisor
        else "A proposal ends"
    )
    return f"{who}. {closed.text}"


def _mended(mended: pb.RoundMended) -> str:
    seats = (f"seat {seat.seat} {'void' if seat.void else _hands(seat.hands)}" for seat in mended.seats)
    return f"The felt is now: dealer {hand_in_words(mended.dealer_hand)}; {'; '.join(seats)}."


def _amended(amended: pb.RoundAmended) -> str:
    changes = (
        f"seat {new.seat} nets {priced(new.net, new, '+')} in place of {money(old.net, old, '+')}"
        for old, new in zip(amended.before.seats, amended.after.seats, strict=False)
        if old != new
    )
    return f"Round {amended.after.round} is amended: {'; '.join(changes)}."


def _settings(change: pb.SettingsChanged) -> str:
    after = dict(_flatten(change.after))
    if not change.HasField("before"):
        return f"The first settings: {', '.join(f'{name} {value}' for name, value in after.items())}."
    before = dict(_flatten(change.before))
    changes = (
        f"{name} from {before.get(name, 'none')} to {after.get(name, 'none')}"
        for name in before | after
        if before.get(name) != after.get(name)
    )
    return f"The settings change: {'; '.join(changes) or 'the order of the currencies'}."


def _flatten(message: Message, prefix: str = "") -> Iterator[tuple[str, str]]:
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        given = value or (field.has_presence and message.HasField(field.name))
        if not (given or ENGINE_1.has(cast(FieldDescriptor, field))):
            # It may not have existed when these settings were made.
            continue
        if field.name == "limits":
            for limits in value:
                yield from _flatten(limits, f"limits.{limits.currency}.")
        elif field.name == "side_bets":
            for bet in value:
                yield from _flatten_side_bet(bet)
        elif isinstance(value, Message):
            yield from _flatten(value, f"{field.name}.")
        elif field.name != "currency" and (not field.has_presence or message.HasField(field.name)):
            yield prefix + field.name, str(value).lower()


def _flatten_side_bet(bet: pb.SideBet) -> Iterator[tuple[str, str]]:
    name = f"side_bets.{bet.name}"
    yield name, f"{bet.title} on {bet.cards}{', pushing on blackjack' * bet.blackjack_pushes}"
    for line in bet.lines:
        fields = ((field.name, value) for field, value in line.ListFields())
        asks = (
            key if value is True else f"{key} {value}" for key, value in fields if key not in ("name", "pays")
        )
        yield f"{name}.{line.name}", f"{line.pays} ({', '.join(asks)})"
    for limits in bet.limits:
        yield f"{name}.limits.{limits.currency}", f"{limits.min}-{limits.max}"


def _status(change: pb.StatusChanged) -> str:
    later = change.next_status not in (pb.TABLE_STATUS_UNSPECIFIED, change.status)
    ahead = f", and will be {word(pb.TableStatus, change.next_status)} when the round ends" * later
    return f"The table is {word(pb.TableStatus, change.status)}{ahead}."


def _utc(time_ms: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(time_ms // 1000))


def _started(started: pb.TableStarted) -> str:
    node = f" on node {started.node}" * bool(started.node)
    restored = f" It is restored from a backup, as lineage {started.lineage}." * started.restored
    return f"cutcard {started.version} takes up the table{node}.{restored}"


def _transfer(transfer: pb.Transfer) -> str:
    kind = word(pb.TransferKind, transfer.kind)
    return f"{kind} {transfer.id}, {priced(transfer.amount, transfer)} for {transfer.player}"


def _parked(parked: pb.TransferParked) -> str:
    if parked.cause == "HELD":
        return f"Held for a supervisor, since a backup was restored: {_transfer(parked.transfer)}."
    return f"The wallet refused {_transfer(parked.transfer)}{_after(parked.cause)}."


def _seat(change: pb.SeatChanged) -> str:
    state = ("is ready" if change.ready else "is taken") if change.taken else "is freed"
    return f"Seat {change.seat} {state}{_after(change.player)}{f' ({change.cause})' * bool(change.cause)}."


def _outcome(outcome: pb.TransferOutcome) -> str:
    if outcome.state == pb.TRANSFER_STATE_PARKED:
        # The event `transfer_parked` has just said so.
        return ""
    short = f", short by {priced(outcome.shortfall, outcome.transfer)}" * bool(outcome.shortfall)
    return f"Now {_TRANSFER_STATES[outcome.state]}{short}: {_transfer(outcome.transfer)}."


def outcome_in_words(outcome: pb.TransferOutcome) -> str:
    transfer = outcome.transfer
    short = f", short by {priced(outcome.shortfall, transfer)}" * bool(outcome.shortfall)
    cause = f" ({outcome.cause})" * bool(outcome.cause)
    what = f"{word(pb.TransferKind, transfer.kind)} of {priced(transfer.amount, transfer)} ({transfer.id})"
    return f"{what}: {_TRANSFER_STATES[outcome.state]}{cause}{short}"


def _after(detail: str) -> str:
    return f": {detail}" * bool(detail)


_TELLERS: dict[str, Callable[[Any], str]] = {
    "due": _due,
    "card_dealt": _dealt,
    "wager": _wager,
    "decided": _decided,
    "round_opened": lambda e: f"Betting opens on round {e.round}, with dealer {e.dealer} and shoe {e.shoe}.",
    "betting_closed": lambda e: f"Betting closes. Dealt in: seat {', '.join(map(str, e.seats))}.",
    "offer_answered": _answered,
    "offers_closed": lambda e: "The offers close.",
    "peeked": lambda e: f"The dealer peeks: {'no ' * (not e.blackjack)}blackjack.{_unchecked(e.assumed)}",
    "revealed": lambda e: f"The dealer turns {e.card}: {hand_in_words(e.after)}.{_unchecked(e.assumed)}",
    "round_ended": _ended,
    "transfer": lambda e: f"To the wallet: {_transfer(e)}.",
    "seat_changed": _seat,
    "card_set_aside": lambda e: f"Read {e.read} is {_FATES.get(e.fate, 'set aside')} ({e.cause}).",
    "refused": lambda e: f"Refused: {e.command}{f' by {e.player}' * bool(e.player)}: {e.refusal.message}.",
    "round_withdrawn": lambda e: f"Round {e.round} has no bets, and is withdrawn.",
    "irregularity": lambda e: f"Irregularity {e.code}{f', dealer {e.dealer}' * bool(e.dealer)}. {e.text}",
    "overdue": lambda e: (
        f"Late: the table has waited {e.waited_ms / 1000:g} s for the {word(pb.DueKind, e.due)}."
    ),
    "halted": lambda e: f"The table halts ({e.code}). {e.text}",
    "halt_extended": lambda e: f"The halt now has these causes: {' '.join(c.text for c in e.causes)}",
    "proposal_closed": _proposal_closed,
    "resumed": lambda e: "The halt ends.",
    "ruling_made": lambda e: _ruling(e.ruling, e.effect, "rules", e.approved_by),
    "ruling_proposed": lambda e: _ruling(e.ruling, e.effect, "proposes"),
    "round_mended": _mended,
    "round_amended": _amended,
    "dealer_changed": lambda e: f"{e.dealer} takes the table." if e.dealer else f"{e.previous} signs out.",
    "shoe_loaded": lambda e: (
        f"Shoe {e.shoe} is loaded, with {e.decks} decks{' in a continuous shuffler' * e.continuous}."
    ),
    "shoe_retired": lambda e: f"Shoe {e.shoe} is retired: {e.dealt} dealt, {e.burned} burned, {e.left} left.",
    "cut_card_reached": lambda e: f"The cut card is reached ({e.source}).",
    "settings_changed": _settings,
    "status_changed": _status,
    "table_started": _started,
    "clock_jumped": lambda e: f"The clock jumps, from {_utc(e.from_ms)}. Times before or after are wrong.",
    "reader_noted": lambda e: f"The reader reports {e.kind}{_after(e.detail)}.",
    "transfer_parked": _parked,
    "transfer_outcome": _outcome,
}
