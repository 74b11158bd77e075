"""What becomes of each report from the reader: a card is dealt, burned, held, queued or struck."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import VALUE
from cutcard.blackjack.rules.hands import total
from cutcard.table import irregularities as slips
from cutcard.table import messages, needs
from cutcard.table.felt import END, Felt
from cutcard.table.shoe import Drawn
from cutcard.table.state import MAX_QUEUED_READS, State

_NOTES = {
    pb.READ_KIND_MISREAD: "misread",
    pb.READ_KIND_CUT_CARD: "cut_card",
    pb.READ_KIND_ALARM: "alarm",
    pb.READ_KIND_STATUS: "status",
    pb.READ_KIND_GAP: "gap",
}
_MAX_DETAIL = 200


def receive(state: State, read: pb.Read) -> None:
    kind, card = read.kind, read.card
    if not _keep_position(state, read.stream, read.sequence):
        _note(state, "noise", f"read {read.sequence} came a second time")
    elif kind == pb.READ_KIND_CARD and card in VALUE:
        arrive(state, Drawn(state.sequence, card, state.now_ms))
    elif kind in (pb.READ_KIND_CARD, pb.READ_KIND_MISREAD):
        _note(state, "misread", read.detail)
        arrive(state, Drawn(state.sequence, "", state.now_ms))
    elif kind == pb.READ_KIND_GAP:
        gap(state, read.detail)
    else:
        _note(state, _NOTES.get(kind, "noise"), read.detail)
        if kind == pb.READ_KIND_CUT_CARD:
            cut_card(state, "reader")


def gap(state: State, detail: str) -> None:
    _note(state, "gap", detail)
    # One pulled cable is reported when it goes and again when it is back. That is one slip.
    if state.round and state.has_stakes and not state.round.gap_in_halt:
        state.round.gap_in_halt = True
        slips.report(state, slips.READER_GAP)


def cut_card(state: State, source: str) -> None:
    if state.shoe and not state.shoe.cut_card_out:
        state.shoe.cut_card_out = True
        state.events.append(pb.Event(cut_card_reached=pb.CutCardReached(source=source)))


def arrive(state: State, drawn: Drawn) -> None:
    """A card is out of the shoe, now."""
    if state.halt is not None:
        _queue(state, drawn)
    elif not drawn.card:
        slips.report(state, slips.MISREAD)
    elif count(state, drawn):
        need = needs.need(state)
        if need.kind == pb.DUE_KIND_CARD:
            deal(state, drawn)
        elif need is needs.BURN:
            state.burns_due -= 1
            _burn_off_felt(state, drawn, "opening_burn")
        elif need is END:
            _overdraw(state, drawn)
        else:
            _stray(state, drawn)


def count(state: State, drawn: Drawn) -> bool:
    """Counts the card against the shoe. False if the shoe cannot have held it: the read is then struck."""
    shoe = state.shoe
    if shoe is None:
        return True
    if not shoe.holds(drawn.card):
        slips.report(state, slips.IMPOSSIBLE_CARD)
        state.events.append(messages.set_aside(drawn.read, pb.FATE_STRIKE, slips.IMPOSSIBLE_CARD.code))
        return False
    shoe.draw(drawn.card)
    if not shoe.left or 0 < state.settings.cut_card_after <= shoe.drawn:
        cut_card(state, "count")
    return True


def deal(state: State, drawn: Drawn) -> None:
    _, felt = state.in_play()
    _, seat, hand = felt.need
    felt.deal(drawn)
    dealt = state.emit().card_dealt
    dealt.read = drawn.read
    if drawn is not felt.hole:
        dealt.card = drawn.card
    if drawn.keyed:
        dealt.keyed = True
    if seat:
        box = felt.boxes[seat]
        dealt.seat, dealt.hand = seat, hand
        messages.fill_hand(dealt.after, box, box.hands[hand - 1])
    else:
        messages.fill_dealer_hand(dealt.after, felt)


def discard(state: State, drawn: Drawn, cause: str) -> None:
    """Burns a read that was never offered to the game."""
    if count(state, drawn):
        _burn_off_felt(state, drawn, cause)


def burn_on_felt(state: State, felt: Felt, drawn: Drawn, cause: str) -> None:
    felt.burn(drawn)
    state.events.append(messages.set_aside(drawn.read, pb.FATE_BURN, cause))


def _burn_off_felt(state: State, drawn: Drawn, cause: str) -> None:
    if state.shoe:
        state.shoe.burn(drawn.card)
        state.burned.append(drawn)
    state.events.append(messages.set_aside(drawn.read, pb.FATE_BURN, cause))


def _queue(state: State, drawn: Drawn) -> None:
    if len(state.queue) < MAX_QUEUED_READS:
        state.queue.append(drawn)
        state.events.append(messages.set_aside(drawn.read, pb.FATE_QUEUE, "halted"))
    else:
        discard(state, drawn, "halted")


def _overdraw(state: State, drawn: Drawn) -> None:
    _, felt = state.in_play()
    dealer = total(felt.dealer)
    if dealer.points > 21:
        why = "the dealer is bust"
    elif any(hand.live for box in felt.boxes.values() if not box.void for hand in box.hands):
        why = f"the dealer stands on {dealer}"
    else:
        why = "no hand is left to draw against"
    slips.report(state, slips.OVERDRAW, f"Burn that card: {why}.")
    burn_on_felt(state, felt, drawn, slips.OVERDRAW.code)
    # The quiet spell before an assumed end starts again.
    state.timer = None


def _stray(state: State, drawn: Drawn) -> None:
    felt = state.felt
    slip = slips.MISSED_PEEK if felt and felt.peek_due else slips.EARLY_DRAW
    second = bool(state.strays)
    if len(state.strays) < 2:
        state.strays.append(drawn.read)
    if felt and not second and (felt.turns_over or felt.rules.stray_card == "next_card"):
        slips.report(state, slip, "Keep that card face down: it is the next card to be dealt.")
        felt.hold(drawn)
        state.events.append(messages.set_aside(drawn.read, pb.FATE_HOLD, slip.code))
        return
    why = "it is a second stray card" if second else "no card was due"
    slips.report(state, slip, f"Burn that card: {why}.", halts=second)
    if felt:
        burn_on_felt(state, felt, drawn, slip.code)
    else:
        _burn_off_felt(state, drawn, slip.code)


def _keep_position(state: State, stream: str, sequence: int) -> bool:
    """False for a read that the table has already had. A read with no number is taken as it comes."""
    if not sequence:
        return True
    last_stream, last = state.reader_position
    if last and stream == last_stream:
        if sequence <= last:
            return False
        if sequence > last + 1:
            gap(state, f"the reader's numbering skipped from {last} to {sequence}")
    state.reader_position = stream, sequence
    return True


def _note(state: State, kind: str, detail: str) -> None:
    state.events.append(pb.Event(reader_noted=pb.ReaderNoted(kind=kind, detail=detail[:_MAX_DETAIL])))
