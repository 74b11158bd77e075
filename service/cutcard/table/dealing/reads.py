"""Sorts the reader's reports: cards, misreads, the cut card, gaps, and what is only noted."""

from cutcard import v1 as pb
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.cards import VALUE
from cutcard.engines import MARK_BYTES
from cutcard.phrases import Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.table.dealing import cards
from cutcard.table.procedure.irregularities import FOREIGN_CARD, RETURNED_CARD
from cutcard.table.session.physical_cards import Sighting
from cutcard.table.state import State

_NOTES = {pb.READ_KIND_CUT_CARD: "cut_card", pb.READ_KIND_ALARM: "alarm", pb.READ_KIND_STATUS: "status"}
_CHEATS = {Sighting.RETURNED: RETURNED_CARD, Sighting.FOREIGN: FOREIGN_CARD}
_MAX_DETAIL = 200


def receive(state: State, read: pb.Read) -> None:
    kind, card, out = read.kind, read.card, state.out
    if not _keep_position(state, read.stream, read.sequence):
        _note(state, "noise", phrase("read-repeated", number=str(read.sequence)))
    elif kind == pb.READ_KIND_CARD and card in VALUE:
        drawn = Drawn(out.sequence, card, out.now_ms)
        if not read.HasField("physical") or _is_new(state, drawn, read.physical):
            cards.arrive(state, drawn)
    elif kind in (pb.READ_KIND_CARD, pb.READ_KIND_MISREAD):
        _note(state, "misread", read.detail)
        cards.arrive(state, Drawn(out.sequence, "", out.now_ms))
    elif kind == pb.READ_KIND_GAP:
        gap(state, read.detail)
    else:
        _note(state, _NOTES.get(kind, "noise"), read.detail)
        if kind == pb.READ_KIND_CUT_CARD:
            state.session.reach_cut_card("reader")


def gap(state: State, detail: str | Phrase) -> None:
    _note(state, "gap", detail)
    state.procedure.report_gap()


def _is_new(state: State, drawn: Drawn, card: pb.PhysicalCard) -> bool:
    """False, with the reason on record, for a physical card that cannot have just left the shoe."""
    shoe = state.session.shoe
    if len(card.mark) != MARK_BYTES or shoe is None or not state.session.settings.engine.knows_physical_cards:
        return True
    if not shoe.physical.can_compare(card):
        # The key has been rotated, so the cards that are out would not be known again.
        shoe.reach_cut_card("count")
    sighting = shoe.physical.see(card, state.out.sequence)
    if sighting is Sighting.REPEAT:
        _note(state, "repeat", phrase("card-read-again"))
    elif cheat := _CHEATS.get(sighting):
        state.procedure.report(cheat)
        cards.order_handed_in(state, drawn, cheat)
        # Its mark is kept, so that it halts the table once however long it lies there.
        state.out.set_aside(state.out.sequence, pb.FATE_STRIKE, cheat.code)
    return sighting is Sighting.NEW


def _keep_position(state: State, stream: str, sequence: int) -> bool:
    """False for a read that the table has already had. A read with no number is taken as it comes."""
    if not sequence:
        return True
    if last := state.session.reader.last_of(stream):
        if sequence <= last:
            return False
        if sequence > last + 1:
            gap(state, phrase("reads-skipped", last=str(last), next=str(sequence)))
    state.session.reader.move_to(stream, sequence)
    return True


def _note(state: State, kind: str, detail: str | Phrase) -> None:
    """Text is the driver's own."""
    noted = state.out.emit().reader_noted
    noted.kind = kind
    if isinstance(detail, str):
        noted.detail = detail[:_MAX_DETAIL]
    else:
        noted.detail_phrase.CopyFrom(encode(detail))
