"""Rulings that correct the open round after a wrong, missed or doubled read."""

from functools import partial

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.redeal import CannotRedeal, Redeal
from cutcard.blackjack.round.steps import Drawn, Held, Placed, Step
from cutcard.blackjack.rules.cards import Card, face
from cutcard.blackjack.rules.hands import total
from cutcard.phrases import Phrase, listed, phrase
from cutcard.refusal import Refused
from cutcard.table import messages
from cutcard.table.dealing import cards
from cutcard.table.pit.card_names import card_names
from cutcard.table.pit.plan import Plan, cannot_rule, keyed, require_card, require_halted
from cutcard.table.players import ahead
from cutcard.table.procedure.irregularities import IMPOSSIBLE_CARD
from cutcard.table.rounds.due import awaited
from cutcard.table.session.shoe import Shoe
from cutcard.table.state import State


def correct(state: State, ruling: pb.Ruling.CorrectCard) -> Plan:
    require_halted(state, phrase("to-correct-card"))
    card = require_card(ruling.card)
    felt, old = _find(state, ruling.read)
    name = card_names(state)[old.read]
    if old in felt.secrets:
        raise cannot_rule(phrase("card-face-down", card=name))
    if card == old.card:
        raise cannot_rule(phrase("card-is-that-card", card=name))
    new = old._replace(card=card, keyed=True)
    steps = [
        type(step)(new) if isinstance(step, Placed | Held) and step.drawn == old else step
        for step in felt.steps
    ]
    return _plan(state, phrase("effect-corrected", card=name), steps, old, new)


def insert(state: State, ruling: pb.Ruling.InsertCard) -> Plan:
    require_halted(state, phrase("to-insert-card"))
    new = keyed(state, ruling.card)
    felt, following = _find(state, ruling.before_read)
    place = next(index for index, step in enumerate(felt.steps) if _draws(step, following))
    steps = [*felt.steps[:place], Placed(new), *felt.steps[place:]]
    return _plan(state, phrase("effect-inserted", card=card_names(state)[following.read]), steps, None, new)


def strike(state: State, ruling: pb.Ruling.StrikeCard) -> Plan:
    require_halted(state, phrase("to-strike-card"))
    shoe = state.session.shoe
    if shoe and (burned := next((drawn for drawn in shoe.recent_burns if drawn.read == ruling.read), None)):
        line = phrase("effect-struck", card=card_names(state)[burned.read])
        return Plan([line], lambda: _strike_burned(state, shoe, burned))
    felt, old = _find(state, ruling.read)
    steps = [step for step in felt.steps if not _draws(step, old)]
    return _plan(state, phrase("effect-struck", card=card_names(state)[old.read]), steps, old, None)


def all_dealt(state: State, card: Card) -> bool:
    """As far as anyone may know: a secret card counts as still in the shoe."""
    shoe, felt = state.session.shoe, state.rounds.felt
    if shoe is None or felt is None:
        return False
    unseen = shoe.unseen[card] + sum(drawn.card == card for drawn in felt.secrets)
    return shoe.copies[card] - unseen >= shoe.decks


def _draws(step: Step, drawn: Drawn) -> bool:
    return isinstance(step, Placed | Held) and step.drawn == drawn


def _find(state: State, read: int) -> tuple[Felt, Drawn]:
    if felt := state.rounds.felt:
        for step in felt.steps:
            if isinstance(step, Placed | Held) and step.drawn.read == read:
                return felt, step.drawn
    if any(drawn.read == read for drawn in state.halt.queue):
        raise cannot_rule(phrase("read-is-queued", read=read))
    raise Refused(pb.REASON_NOT_FOUND, phrase("read-not-in-round"))


def _plan(state: State, line: Phrase, steps: list[Step], old: Drawn | None, new: Drawn | None) -> Plan:
    round, before = state.rounds.in_play()
    shoe = state.session.shoe
    assert shoe
    if round.ledger.pending:
        raise cannot_rule(phrase("stake-waits-for-wallet"))
    if new and all_dealt(state, new.card):
        raise cannot_rule(phrase("every-copy-dealt"))
    try:
        redeal = Redeal(before, steps)
    except CannotRedeal as error:
        raise cannot_rule(error.why) from None

    def carry_out() -> None:
        if old:
            shoe.draw(old.card, -1)
        if new:
            cards.count(state, new)
        elif old:
            state.session.strike(old.read, "ruling")
        if new and not old:
            state.procedure.orders.forget_misread()
        _replace_felt(state, redeal.felt)

    lines = [line, *_changes(before, redeal, card_names(state)), phrase("effect-stays-halted")]
    if new and not shoe.holds(new.card):
        report = partial(state.procedure.report, IMPOSSIBLE_CARD, phrase("not-mended"))
        return Plan(lines, report, failure=phrase("effect-not-corrected"))
    return Plan(lines, carry_out)


def _replace_felt(state: State, felt: Felt) -> None:
    round, before = state.rounds.in_play()
    round.replace_felt(felt)
    held = {step.drawn.read for step in felt.steps if isinstance(step, Held)}
    still_stray = held | {drawn.read for drawn in felt.burned}
    state.procedure.forget_strays(keep=lambda read: read in still_stray)
    for drawn in felt.burned:
        if drawn not in before.burned:
            state.out.set_aside(drawn.read, pb.FATE_BURN, "ruling")
    if felt.held and felt.held != before.held:
        state.out.set_aside(felt.held.read, pb.FATE_HOLD, "ruling")
    orders, placed = (
        state.procedure.orders,
        {step.drawn.read for step in before.steps if isinstance(step, Placed | Held)},
    )
    orders.drop(lambda order: order.read in placed)
    orders.give(pb.ORDER_KIND_LAY_OUT, phrase("order-lay-out"))
    if felt.held:
        orders.give(
            pb.ORDER_KIND_HOLD, phrase("order-hold", card=orders.name(felt.held, held=True)), felt.held.read
        )
    state.out.add(messages.mended(felt))
    ahead.drop_outdated(state, round)


def _strike_burned(state: State, shoe: Shoe, drawn: Drawn) -> None:
    shoe.strike_burn(drawn)
    state.procedure.orders.drop(lambda order: order.read == drawn.read)
    state.procedure.forget_strays(keep=lambda read: read != drawn.read)
    state.session.strike(drawn.read, "ruling")


def _changes(before: Felt, redeal: Redeal, names: dict[int, Phrase]) -> list[Phrase]:
    after, lines = redeal.felt, []
    was_hole, hole = (felt.hole.read if felt.hole else None for felt in (before, after))
    if hole is not None and hole != was_hole:
        card = names.get(hole, phrase("the-inserted-card"))
        lines.append(phrase("warning-new-hole-card", card=card))
    elif hole != was_hole:
        lines.append(phrase("warning-no-hole-card"))
    if redeal.shows_secret:
        return [*lines, phrase("effect-secret-comes-up")]
    if isinstance(before, CommonFelt) and isinstance(after, CommonFelt):
        was, now = (_run(each) for each in (before, after))
        if was != now:
            lines.append(phrase("effect-common-becomes", was=was, now=now))
    else:
        for seat, box in after.boxes.items():
            was, now = (_hands(*(hand.cards for hand in each.hands)) for each in (before.boxes[seat], box))
            if was != now:
                lines.append(phrase("effect-seat-becomes", seat=seat, was=was, now=now))
    was, now = _dealer_hand(before), _dealer_hand(after)
    if was != now:
        lines.append(phrase("effect-dealer-becomes", was=was, now=now))
    if burned := sum(drawn not in before.burned for drawn in after.burned):
        lines.append(phrase("effect-left-over", cards=burned))
    then = awaited(after.due.phase, after.due.seat, common=after.rules.common)
    return [*lines, phrase("effect-next", awaited=then)]


def _run(felt: CommonFelt) -> Phrase:
    return listed(*(face(drawn.card) for drawn in felt.run)) if felt.run else phrase("no-card")


def _dealer_hand(felt: Felt) -> Phrase:
    return phrase("with-hole-card", hand=_hands(felt.dealer)) if felt.hole else _hands(felt.dealer)


def _hands(first: list[Card], *others: list[Card]) -> Phrase:
    hand = (
        phrase("cards", cards=" ".join(map(face, first)), total=total(first).phrase)
        if first
        else phrase("no-card")
    )
    return phrase("split-hands", first=hand, second=_hands(*others)) if others else hand
