"""Rulings that mend the open round after a wrong, missed or doubled read."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.hands import total
from cutcard.table import irregularities as slips
from cutcard.table import messages, needs, reads, tape
from cutcard.table.felt import Felt
from cutcard.table.plan import Plan, require_card, require_halted
from cutcard.table.redeal import Redeal
from cutcard.table.refusal import Refusal, cannot_rule
from cutcard.table.shoe import Drawn
from cutcard.table.state import State


def correct(state: State, ruling: pb.Ruling.CorrectCard) -> Plan:
    require_halted(state, "correct a card")
    card = require_card(ruling.card)
    felt, old = _find(state, ruling.read)
    if old in felt.secrets:
        raise cannot_rule(f"read {old.read} is face down: a card is corrected only once it has been turned")
    if card == old.card:
        raise cannot_rule(f"read {old.read} already is that card")
    new = old._replace(card=card, keyed=True)
    steps = [
        step._replace(drawn=new) if isinstance(step, tape.Placed | tape.Held) and step.drawn == old else step
        for step in felt.tape
    ]
    return _plan(state, f"Read {old.read} is corrected.", steps, old, new)


def insert(state: State, ruling: pb.Ruling.InsertCard) -> Plan:
    require_halted(state, "insert a card")
    new = Drawn(state.sequence, require_card(ruling.card), state.now_ms, keyed=True)
    felt, following = _find(state, ruling.before_read)
    place = next(index for index, step in enumerate(felt.tape) if _draws(step, following))
    steps = [*felt.tape[:place], tape.Placed(new), *felt.tape[place:]]
    return _plan(state, f"A card is inserted before read {following.read}.", steps, None, new)


def strike(state: State, ruling: pb.Ruling.StrikeCard) -> Plan:
    require_halted(state, "strike a card")
    line = f"Read {ruling.read} is struck: no card left the shoe."
    if burned := next((drawn for drawn in state.burned if drawn.read == ruling.read), None):
        return Plan([line], lambda: _strike_burned(state, burned))
    felt, old = _find(state, ruling.read)
    return _plan(state, line, [step for step in felt.tape if not _draws(step, old)], old, None)


def _draws(step: tape.Step, drawn: Drawn) -> bool:
    return isinstance(step, tape.Placed | tape.Held) and step.drawn == drawn


def _find(state: State, read: int) -> tuple[Felt, Drawn]:
    if felt := state.felt:
        for step in felt.tape:
            if isinstance(step, tape.Placed | tape.Held) and step.drawn.read == read:
                return felt, step.drawn
    if any(drawn.read == read for drawn in state.queue):
        raise cannot_rule(f"read {read} is queued: key in a card ahead of it, or strike it when you resume")
    raise Refusal(pb.REASON_NOT_FOUND, f"read {read} is not one of the open round's cards")


def _plan(state: State, line: str, steps: list[tape.Step], old: Drawn | None, new: Drawn | None) -> Plan:
    round, before = state.in_play()
    shoe = state.shoe
    assert shoe
    if round.pending:
        raise cannot_rule("a stake waits for the wallet: try again when it has answered")
    if new:
        unseen = shoe.unseen[new.card] + sum(drawn.card == new.card for drawn in before.secrets)
        if shoe.copies[new.card] - unseen >= shoe.decks:
            raise cannot_rule("every copy of that card has already been dealt from this shoe")
    redeal = Redeal(before, steps)

    def carry_out() -> None:
        if old:
            shoe.draw(old.card, -1)
        if new and not shoe.holds(new.card):
            # Only a secret card shows this, so it comes out as a slip on record and not in the preview.
            if old:
                shoe.draw(old.card)
            slips.report(
                state, slips.IMPOSSIBLE_CARD, "The round is not mended. Check the card and the shoe."
            )
            return
        if new:
            reads.count(state, new)
        elif old:
            state.events.append(messages.set_aside(old.read, pb.FATE_STRIKE, "ruling"))
        _replace_felt(state, redeal.felt)

    return Plan([line, *_changes_in_words(before, redeal), "The table stays halted."], carry_out)


def _replace_felt(state: State, felt: Felt) -> None:
    round, before = state.in_play()
    round.felt, round.offers_closed = felt, False
    round.unpaid.clear()
    held = {step.drawn.read for step in felt.tape if isinstance(step, tape.Held)}
    still_stray = held | {drawn.read for drawn in felt.burned}
    state.strays = [read for read in state.strays if read in still_stray]
    for drawn in felt.burned:
        if drawn not in before.burned:
            state.events.append(messages.set_aside(drawn.read, pb.FATE_BURN, "ruling"))
    if felt.held and felt.held != before.held:
        state.events.append(messages.set_aside(felt.held.read, pb.FATE_HOLD, "ruling"))
    state.events.append(messages.mended(felt))


def _strike_burned(state: State, drawn: Drawn) -> None:
    assert state.shoe
    state.shoe.burn(drawn.card, -1)
    state.shoe.draw(drawn.card, -1)
    state.burned.remove(drawn)
    state.strays = [read for read in state.strays if read != drawn.read]
    state.events.append(messages.set_aside(drawn.read, pb.FATE_STRIKE, "ruling"))


def _changes_in_words(before: Felt, redeal: Redeal) -> list[str]:
    if redeal.shows_secret:
        return [
            "The later cards move, and one that is now secret comes face up. The hands show once you confirm."
        ]
    after = redeal.felt
    lines = []
    for seat, box in after.boxes.items():
        was, now = (
            " | ".join(_spell(hand.cards) for hand in each.hands) for each in (before.boxes[seat], box)
        )
        if was != now:
            lines.append(f"Seat {seat}: {was} becomes {now}.")
    was, now = (_spell(each.dealer) + (" and the hole card" if each.hole else "") for each in (before, after))
    if was != now:
        lines.append(f"Dealer: {was} becomes {now}.")
    if burned := sum(drawn not in before.burned for drawn in after.burned):
        lines.append(f"Cards that are left over, and are burned: {burned}.")
    return [*lines, f"Next is {needs.in_words(after.need.kind, after.need.seat)}."]


def _spell(cards: list[str]) -> str:
    return f"{' '.join(cards)} ({total(cards)})" if cards else "no card"
