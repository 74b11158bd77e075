"""The few words that only the command line needs, which is in English."""

from collections import Counter

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import face
from cutcard.currencies import InCurrency
from cutcard.phrases import phrase
from cutcard.text import printable
from cutcard.wording.amounts import priced
from cutcard.wording.events import in_words, word
from cutcard.wording.sentences import sentence

_WAGERS = {
    pb.WAGER_KIND_BET: "bet",
    pb.WAGER_KIND_DOUBLE: "double",
    pb.WAGER_KIND_SPLIT: "split",
    pb.WAGER_KIND_INSURANCE: "insurance",
    pb.WAGER_KIND_PERFECT_PAIRS: "Perfect Pairs",
    pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE: "21+3",
}


def narrate(event: pb.Event) -> str:
    """One line, safe for a terminal. Empty for an event that is of no interest to a person."""
    return printable(_result(event.round_ended) if event.HasField("round_ended") else in_words(event))


def _result(result: pb.RoundResult) -> str:
    if result.void:
        return f"Round {result.round} is void: every stake goes back."
    seats = ", ".join(
        [*(f"seat {seat.seat} {net(seat.net, seat)}" for seat in result.seats), *_crowd(result)]
    )
    return f"Round {result.round}: dealer {worth(result.dealer_hand)}; {seats}."


def outcome(result: pb.RoundResult) -> str:
    """A round's result in a line that fits 80 columns, however many played."""
    title = f"Round {printable(result.round.rpartition('-')[2])}"
    if result.void:
        return f"{title} is void: every stake goes back."
    counts = Counter("won" if seat.net > 0 else "lost" if seat.net < 0 else "even" for seat in result.seats)
    seats = ", ".join(f"{counts[how]} {how}" for how in ("won", "lost", "even") if counts[how])
    parts = [f"seats {seats}"] * bool(seats) + _crowd(result)[:1]
    return f"{title}: dealer {worth(result.dealer_hand)}; {'; '.join(parts)}."


def _crowd(result: pb.RoundResult) -> list[str]:
    """One part for each currency."""
    parts = []
    for currency in dict.fromkeys(total.currency for total in result.crowd):
        totals = [total for total in result.crowd if total.currency == currency]
        won = net(sum(total.paid - total.staked for total in totals), totals[0])
        parts.append(f"crowd of {sum(total.positions for total in totals):,} {won}")
    return parts


def net(amount: int, of: InCurrency | str) -> str:
    return priced(amount, of, "+" if amount else "-")


def worth(hand: pb.Hand) -> str:
    if hand.blackjack:
        return "blackjack"
    if hand.surrendered:
        return "surrendered"
    return f"{hand.total} bust" if hand.bust else f"soft {hand.total}" if hand.soft else str(hand.total)


def status(state: pb.TableState) -> str:
    now = word(pb.TableStatus, state.status)
    changes = state.next_status not in (state.status, pb.TABLE_STATUS_UNSPECIFIED)
    return f"{now}, {word(pb.TableStatus, state.next_status)} after this round" if changes else now


def wager_name(wager: pb.Wager) -> str:
    return printable(wager.side_bet_title) or _WAGERS.get(wager.kind, "stake")


def hand_in_words(hand: pb.Hand) -> str:
    if not hand.cards:
        return "no cards"
    total = f"{'soft ' * hand.soft}{hand.total}{', bust' * hand.bust}{', Charlie' * hand.charlie}"
    total += ", free stake" * bool(hand.free_stake)
    down = " and the hole card" * hand.face_down
    return f"{' '.join(map(face, hand.cards))} ({'blackjack' if hand.blackjack else total}){down}"


def outcome_in_words(outcome: pb.TransferOutcome) -> str:
    transfer = outcome.transfer
    state = sentence(phrase("transfer-state", state=word(pb.TransferState, outcome.state)))
    short = f", short by {priced(outcome.shortfall, transfer)}" * bool(outcome.shortfall)
    cause = f" ({outcome.cause})" * bool(outcome.cause)
    what = f"{word(pb.TransferKind, transfer.kind)} of {priced(transfer.amount, transfer)} ({transfer.id})"
    return f"{what}: {state}{cause}{short}"
