"""What becomes of a card that has left the shoe: it is dealt, burned, held, queued or struck."""

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.phases import BURN, END, Phase
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.hands import total
from cutcard.phrases import phrase
from cutcard.table import messages
from cutcard.table.procedure.irregularities import EARLY_DRAW, IMPOSSIBLE_CARD, MISREAD, MISSED_PEEK, OVERDRAW
from cutcard.table.state import State


def arrive(state: State, drawn: Drawn) -> None:
    """A card is out of the shoe, now."""
    if state.halt.cause is not None:
        if state.halt.queue_is_full:
            discard(state, drawn, "halted")
        else:
            state.halt.queue_read(drawn)
    elif not drawn.card:
        state.procedure.report(MISREAD)
    elif count(state, drawn):
        due = state.rounds.due
        if due.phase is Phase.CARD:
            deal(state, drawn)
        elif due is BURN:
            state.session.count_opening_burn()
            _burn_off_felt(state, drawn, "opening_burn")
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
        return False
    shoe.draw(drawn.card)
    if not shoe.left or 0 < state.session.settings.current.cut_card_after <= shoe.drawn:
        shoe.reach_cut_card("count")
    return True


def deal(state: State, drawn: Drawn) -> None:
    _, felt = state.rounds.in_play()
    _, seat, hand = felt.due
    felt.deal(drawn)
    dealt = state.out.emit().card_dealt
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
    state.procedure.report(OVERDRAW, remedy)
    burn_on_felt(state, felt, drawn, OVERDRAW.code)
    # The quiet spell before an assumed end starts again.
    state.prompts.stop_timer()


def _stray(state: State, drawn: Drawn) -> None:
    felt, procedure = state.rounds.felt, state.procedure
    kind = MISSED_PEEK if felt and felt.peek_due else EARLY_DRAW
    second = bool(procedure.strays)
    procedure.note_stray(drawn.read)
    if felt and not second and (felt.turns_over or felt.rules.stray_card == "next_card"):
        procedure.report(kind, phrase("hold-card"))
        felt.hold(drawn)
        state.out.set_aside(drawn.read, pb.FATE_HOLD, kind.code)
        return
    procedure.report(kind, phrase("burn-second-stray") if second else phrase("burn-stray"), halts=second)
    if felt:
        burn_on_felt(state, felt, drawn, kind.code)
    else:
        _burn_off_felt(state, drawn, kind.code)
