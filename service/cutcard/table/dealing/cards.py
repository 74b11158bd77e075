"""What becomes of a card that has left the shoe: it is dealt, burned, held, queued or struck."""

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import BURN, END, Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.hands import total
from cutcard.phrases import Phrase, phrase
from cutcard.table import messages
from cutcard.table.procedure.irregularities import (
    EARLY_DRAW,
    IMPOSSIBLE_CARD,
    MISREAD,
    MISSED_PEEK,
    OVERDRAW,
    Irregularity,
)
from cutcard.table.state import State


def arrive(state: State, drawn: Drawn) -> None:
    """A card is out of the shoe, now."""
    orders = state.procedure.orders
    fresh = orders.is_fresh(drawn)
    carries_out = fresh and orders.standing
    if carries_out:
        orders.carried_out(pb.ORDER_KIND_SCAN)
    if state.halt.cause is not None:
        if state.halt.queue_is_full:
            discard(state, drawn, "halted")
        else:
            state.halt.queue_read(drawn)
            orders.keep_waiting(sum(not queued.keyed for queued in state.halt.queue))
    elif not drawn.card:
        state.procedure.report(MISREAD)
        orders.give(pb.ORDER_KIND_KEEP, phrase("order-keep-unread"), drawn.read, MISREAD.code)
    elif count(state, drawn):
        due = state.rounds.due
        wanted = due.phase is Phase.CARD
        if carries_out and (wanted or due is BURN):
            orders.carried_out()
        if wanted:
            deal(state, drawn)
        elif due is BURN:
            state.session.count_opening_burn()
            _burn_off_felt(state, drawn, "opening_burn")
            if not fresh:
                _order_burn(state, drawn)
        elif due is END:
            _overdraw(state, drawn)
        else:
            _stray(state, drawn)


def count(state: State, drawn: Drawn) -> bool:
    """Counts the card against the shoe. False if the shoe cannot have held it: the read is then struck."""
    shoe = state.session.shoe
    if shoe is None:
        return True
    if not shoe.holds(drawn.card):
        state.procedure.report(IMPOSSIBLE_CARD)
        state.session.strike(drawn.read, IMPOSSIBLE_CARD.code)
        order_handed_in(state, drawn, IMPOSSIBLE_CARD)
        return False
    shoe.draw(drawn.card)
    if not shoe.left or 0 < state.session.settings.current.cut_card_after <= shoe.drawn:
        shoe.reach_cut_card("count")
    return True


def deal(state: State, drawn: Drawn) -> None:
    _, felt = state.rounds.in_play()
    _, seat, hand = felt.due
    if not state.procedure.orders.is_fresh(drawn):
        _order_given(state, felt, drawn)
    felt.deal(drawn)
    if state.out.watched:
        _show(state.out.emit().card_dealt, felt, drawn, seat, hand)


def _show(dealt: pb.CardDealt, felt: Felt, drawn: Drawn, seat: int, hand: int) -> None:
    dealt.read = drawn.read
    if drawn is not felt.hole:
        dealt.card = drawn.card
    if drawn.keyed:
        dealt.keyed = True
    if not seat:
        messages.fill_dealer_hand(dealt.after, felt)
        return
    dealt.seat, dealt.hand = seat, hand
    if hand:
        box = felt.boxes[seat]
        messages.fill_hand(dealt.after, box, box.hands[hand - 1])
    if isinstance(felt, CommonFelt):
        messages.fill_common(dealt.common, felt)


def discard(state: State, drawn: Drawn, cause: str) -> None:
    """Burns a read that was never offered to the game."""
    if count(state, drawn):
        _burn_off_felt(state, drawn, cause)
        _order_burn(state, drawn)


def order_handed_in(state: State, drawn: Drawn, kind: Irregularity) -> None:
    orders = state.procedure.orders
    named = phrase("order-hand-in-named", card=orders.name(drawn))
    text = phrase("order-hand-in") if orders.is_fresh(drawn) else named
    orders.give(pb.ORDER_KIND_KEEP, text, drawn.read, kind.code)


def _order_burn(state: State, drawn: Drawn, remedy: Phrase | None = None, code: str = "") -> None:
    """A remedy speaks of "that card", so it will do only for the one just drawn."""
    orders = state.procedure.orders
    text = remedy if remedy and orders.is_fresh(drawn) else phrase("order-burn", card=orders.name(drawn))
    orders.give(pb.ORDER_KIND_BURN, text, drawn.read, code)


def _order_given(state: State, felt: Felt, drawn: Drawn) -> None:
    orders = state.procedure.orders
    _, seat, hand = felt.due
    card = orders.name(drawn, held=drawn == felt.held)
    if not seat:
        text = phrase("order-give-hole" if felt.hole_card_due else "order-give-dealer", card=card)
    elif felt.rules.common:
        text = phrase("order-give-common", card=card)
    elif len(felt.boxes[seat].hands) > 1:
        text = phrase("order-give-hand", card=card, seat=seat, hand=hand)
    else:
        text = phrase("order-give-seat", card=card, seat=seat)
    order = orders.give(pb.ORDER_KIND_GIVE, text, drawn.read)
    order.seat, order.hand, order.face_down = seat, hand, felt.hole_card_due


def burn_on_felt(state: State, felt: Felt, drawn: Drawn, cause: str) -> None:
    felt.burn(drawn)
    state.out.set_aside(drawn.read, pb.FATE_BURN, cause)


def _burn_off_felt(state: State, drawn: Drawn, cause: str) -> None:
    if state.session.shoe:
        state.session.shoe.burn(drawn)
    state.out.set_aside(drawn.read, pb.FATE_BURN, cause)


def _overdraw(state: State, drawn: Drawn) -> None:
    _, felt = state.rounds.in_play()
    dealer = total(felt.dealer)
    if dealer.points > 21:
        remedy = phrase("burn-dealer-bust")
    elif felt.needs_dealers_hand:
        remedy = phrase("burn-dealer-stands", total=dealer.phrase)
    else:
        remedy = phrase("burn-no-live-hand")
    state.procedure.report(OVERDRAW, remedy, about_card=True)
    _order_burn(state, drawn, remedy, OVERDRAW.code)
    burn_on_felt(state, felt, drawn, OVERDRAW.code)
    # The quiet spell before an assumed end starts again.
    state.prompts.stop_timer()


def _stray(state: State, drawn: Drawn) -> None:
    felt, procedure = state.rounds.felt, state.procedure
    kind = MISSED_PEEK if felt and felt.peek_due else EARLY_DRAW
    second = bool(procedure.strays)
    procedure.note_stray(drawn.read)
    if felt and not second and (felt.turns_over or felt.rules.stray_card == "next_card"):
        orders, remedy = procedure.orders, phrase("hold-card")
        procedure.report(kind, remedy, about_card=True)
        text = remedy if orders.is_fresh(drawn) else phrase("order-hold", card=orders.name(drawn))
        orders.give(pb.ORDER_KIND_HOLD, text, drawn.read, kind.code)
        felt.hold(drawn)
        state.out.set_aside(drawn.read, pb.FATE_HOLD, kind.code)
        return
    remedy = phrase("burn-second-stray" if second else "burn-stray")
    procedure.report(kind, remedy, halts=second, about_card=True)
    _order_burn(state, drawn, remedy, kind.code)
    if felt:
        burn_on_felt(state, felt, drawn, kind.code)
    else:
        _burn_off_felt(state, drawn, kind.code)
