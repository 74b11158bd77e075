"""The rulings that a form may offer. Each is tried on the table, so none is offered that it would refuse."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cutcard import v1 as pb
from cutcard.blackjack.round.common_felt import CommonFelt
from cutcard.blackjack.round.steps import Placed
from cutcard.blackjack.rules.cards import DECK, VALUE, Card
from cutcard.phrases import Money, Phrase, phrase, verbatim
from cutcard.phrases.encoding import encode
from cutcard.phrases.names import wager_named
from cutcard.table.pit.card_names import card_names
from cutcard.table.pit.corrections import all_dealt
from cutcard.table.pit.plan import hide_card
from cutcard.table.pit.second_supervisor import same_person
from cutcard.table.state import State

# Trying a correction deals the round again. With more positions than this, that is left to the preview.
_MOST_POSITIONS_TRIED = 100


def on_the_table(state: State, allows: Callable[[pb.Ruling], bool]) -> Iterator[pb.RulingOption]:
    felt = state.rounds.felt
    untried = felt is not None and len(felt.positions) > _MOST_POSITIONS_TRIED
    for option in _candidates(state):
        corrects = option.ruling.WhichOneof("kind") in ("correct_card", "insert_card", "strike_card")
        if (corrects and untried) or allows(option.ruling):
            hide_card(option.ruling)
            if option.ruling.HasField("resume"):
                option.ruling.resume.reads.clear()
            yield option


def on_a_settled_round(result: pb.RoundResult) -> Iterator[pb.RulingOption]:
    if not result.round or result.void:
        return
    counted = [each for seat in result.seats for each in seat.payouts if each.outcome != pb.OUTCOME_VOID]
    for payout in counted:
        wager, paid = payout.wager, Money.of(payout.amount, payout.wager)
        text = phrase("option-payout", seat=wager.seat, wager=wager_named(wager), paid=paid)
        yield _option(text, adjust={"round": result.round, "wager": wager.id})
    yield _option(phrase("option-every-seat"), void_settled={"round": result.round})
    for seat in sorted({payout.wager.seat for payout in counted}):
        yield _option(phrase("option-seat", seat=seat), void_settled={"round": result.round, "seat": seat})
    yield from _on_a_crowd(result)


def _on_a_crowd(result: pb.RoundResult) -> Iterator[pb.RulingOption]:
    """On each hand that it shared, and on those of its positions that the result has."""
    round, shared = {"round": result.round}, {total.seat for total in result.crowd}
    for seat in (seat for seat in result.seats if seat.seat in shared):
        for hand in range(1, len(seat.hands) + 1):
            text = phrase("option-hand", of=phrase("option-seat", seat=seat.seat), hand=hand)
            yield _option(text, adjust_hand=round | {"seat": seat.seat, "hand": hand})
    for path in result.common.paths:
        named = phrase("option-path", path=path.name or "-", players=path.players)
        yield _option(named, void_settled=round | {"path": path.name})
        for hand in range(1, len(path.hands) + 1):
            text = phrase("option-hand", of=named, hand=hand)
            yield _option(text, adjust_hand=round | {"path": path.name, "hand": hand})
    payouts = [p for position in result.positions for p in position.payouts if p.outcome != pb.OUTCOME_VOID]
    for payout in payouts:
        wager, paid = payout.wager, Money.of(payout.amount, payout.wager)
        text = phrase("option-own-payout", player=wager.player, wager=wager_named(wager), paid=paid)
        yield _option(text, adjust=round | {"wager": wager.id, "player": wager.player})
    for player in sorted({payout.wager.player for payout in payouts}):
        yield _option(verbatim(player), void_settled=round | {"player": player})


def on_proposals(
    proposals: Iterable[pb.Proposal], supervisor: str, *, dismiss: bool
) -> Iterator[pb.RulingOption]:
    """With no `supervisor`, the caller may turn out to be anyone."""
    for proposal in proposals:
        own, which = same_person(proposal.ruling.supervisor, supervisor), {"proposal": proposal.id}
        if not own:
            yield _option(approve=which)
        if dismiss and not own:
            yield _option(reject=which)
        if dismiss and (own or not supervisor):
            yield _option(withdraw=which)


def _candidates(state: State) -> Iterator[pb.RulingOption]:
    if state.halt.cause is None:
        yield _option(halt={})
    else:
        yield _option(resume={"reads": {drawn.read: pb.FATE_BURN for drawn in state.halt.queue}})
        yield _option(key_card={"card": DECK[0]})
        yield from _corrections(state)
        for seat in sorted(state.rounds.current.ledger.seats if state.rounds.current else ()):
            yield _option(phrase("option-seat", seat=seat), void_seat={"seat": seat})
        felt = state.rounds.felt
        for box, players in felt.paths.items() if isinstance(felt, CommonFelt) else ():
            named = phrase("option-path", path=box.path or "-", players=len(players))
            yield _option(named, void_seat={"path": box.path})
        yield _option(void_round={})
    for seat in sorted(state.session.seats.taken):
        yield _option(phrase("option-seat", seat=seat), free_seat={"seat": seat})
    for kind in ("pause", "open", "close"):
        yield _option(None, **{kind: {}})


def _corrections(state: State) -> Iterator[pb.RulingOption]:
    felt = state.rounds.felt
    placed = {step.drawn for step in felt.steps if isinstance(step, Placed)} if felt else set()
    face_up = {drawn.read: drawn.card for drawn in placed - set(felt.secrets if felt else ())}
    queued = {drawn.read for drawn in state.halt.queue}
    for read, name in card_names(state).items():
        if read not in queued:
            card = _card_to_try(state, face_up.get(read, ""))
            if read in face_up:
                yield _option(name, correct_card={"read": read, "card": card})
            yield _option(name, insert_card={"before_read": read, "card": card})
            yield _option(name, strike_card={"read": read})


def _card_to_try(state: State, in_place_of: Card) -> Card:
    """One of the same value changes least, and so is the likeliest to be allowed."""
    others = (card for card in DECK if card != in_place_of and not all_dealt(state, card))
    return min(others, key=lambda card: VALUE[card] != VALUE.get(in_place_of), default=DECK[0])


def _option(text: Phrase | None = None, /, **kind: Any) -> pb.RulingOption:
    return pb.RulingOption(ruling=pb.Ruling(**kind), text_phrase=encode(text) if text else None)
