"""A table's events in plain words, one line each."""

from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

from cutcard import v1 as pb
from cutcard.text import printable
from cutcard.wallet.money import ISO_DIGITS


def word(enum: EnumTypeWrapper, value: int) -> str:
    """CHOICE_HIT is "hit". A value from a newer service is shown as its number."""
    names = enum.DESCRIPTOR.values_by_number if enum.DESCRIPTOR else {}
    if value not in names:
        return str(value)
    return names[value].name.removeprefix(names[0].name.removesuffix("UNSPECIFIED")).lower().replace("_", " ")


def money(amount: int, currency: str, *, signed: bool = False) -> str:
    """In major units, or as a bare count of minor ones where the currency's size is not known."""
    digits = ISO_DIGITS.get(currency)
    whole, fraction = divmod(abs(amount), 10 ** (digits or 0))
    sign = "-" if amount < 0 else "+" if signed and amount else ""
    unit = f"minor units of {currency}" if digits is None else currency
    return f"{sign}{whole:,}{f'.{fraction:0{digits}}' if digits else ''} {unit}"


def count(hand: pb.Hand) -> str:
    if hand.blackjack:
        return "blackjack"
    if hand.surrendered:
        return "surrendered"
    return f"{hand.total} bust" if hand.bust else f"soft {hand.total}" if hand.soft else str(hand.total)


def result_line(result: pb.RoundResult) -> str:
    if result.void:
        return f"round {result.round} is void: every stake goes back"
    seats = ", ".join(
        f"seat {seat.seat} {money(seat.net, seat.currency, signed=True)}" for seat in result.seats
    )
    return f"round {result.round}: dealer {count(result.dealer_hand)}; {seats}"


def narrate(event: pb.Event) -> str:
    """Empty for an event that is of no interest to a person."""
    return printable(_play(event) or _procedure(event) or _upkeep(event))


def _play(event: pb.Event) -> str:
    match event.WhichOneof("kind"):
        case "round_opened":
            return f"round {event.round_opened.round} is open for bets"
        case "wager" if event.wager.state != pb.WAGER_STATE_PENDING:
            wager = event.wager
            what = f"{word(pb.WagerKind, wager.kind)} of {money(wager.amount, wager.currency)}"
            return f"seat {wager.seat}: {what} {word(pb.WagerState, wager.state)} ({wager.id})"
        case "betting_closed":
            return "no more bets"
        case "card_dealt":
            dealt = event.card_dealt
            card = f"{dealt.card}, making {count(dealt.after)}" if dealt.card else "a card face down"
            return f"{f'seat {dealt.seat}' if dealt.seat else 'dealer'} gets {card} (read {dealt.read})"
        case "offer_answered":
            return f"seat {event.offer_answered.seat}: {word(pb.Offer, event.offer_answered.offer)}"
        case "peeked":
            return f"dealer peeks: {'blackjack' if event.peeked.blackjack else 'no blackjack'}"
        case "decided":
            late = " (timed out)" if event.decided.timed_out else ""
            return f"seat {event.decided.seat}: {word(pb.Choice, event.decided.choice)}{late}"
        case "revealed":
            return f"dealer turns {event.revealed.card}, making {count(event.revealed.after)}"
        case "round_ended":
            return result_line(event.round_ended)
    return ""


def _procedure(event: pb.Event) -> str:
    match event.WhichOneof("kind"):
        case "irregularity":
            return f"slip {event.irregularity.code}: {event.irregularity.text} {event.irregularity.remedy}"
        case "card_set_aside":
            aside = event.card_set_aside
            return f"read {aside.read}: {word(pb.Fate, aside.fate)} ({aside.cause})"
        case "overdue":
            return (
                f"overdue after {event.overdue.waited_ms / 1000:g} s: {word(pb.DueKind, event.overdue.due)}"
            )
        case "halted":
            return f"halted: {event.halted.code}"
        case "resumed":
            return "play goes on"
        case "ruling_made":
            return f"ruling {_ruling(event.ruling_made.ruling)}"
        case "ruling_proposed":
            return f"proposal {event.ruling_proposed.id}, {_ruling(event.ruling_proposed.ruling)}"
        case "round_amended":
            return f"amended {result_line(event.round_amended.after)}"
        case "refused":
            return f"refused {event.refused.command}: {event.refused.refusal.message}"
        case "transfer_parked":
            return f"transfer {event.transfer_parked.transfer.id} is parked: {event.transfer_parked.cause}"
    return ""


def _upkeep(event: pb.Event) -> str:
    match event.WhichOneof("kind"):
        case "dealer_changed":
            return f"{event.dealer_changed.dealer or 'nobody'} deals"
        case "shoe_loaded":
            return f"new shoe {event.shoe_loaded.shoe}"
        case "cut_card_reached":
            return "the cut card is out"
        case "settings_changed":
            return "new settings are in force"
        case "status_changed":
            return f"the table is {status(event.status_changed)}"
        case "table_started":
            return f"node {event.table_started.node} took up the table"
        case "reader_noted":
            return f"reader: {event.reader_noted.kind} {event.reader_noted.detail}"
    return ""


def status(table: pb.StatusChanged | pb.TableState) -> str:
    now = word(pb.TableStatus, table.status)
    changes = table.next_status not in (table.status, pb.TABLE_STATUS_UNSPECIFIED)
    return f"{now}, {word(pb.TableStatus, table.next_status)} after this round" if changes else now


def _ruling(ruling: pb.Ruling) -> str:
    return f"{(ruling.WhichOneof('kind') or '').replace('_', ' ')} by {ruling.supervisor}: {ruling.reason}"
