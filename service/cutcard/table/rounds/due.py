"""What is due when no round is open, and how to name whatever is due."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import BETS, BURN, NOTHING, SHOE, SIGN_IN, Due, Phase
from cutcard.phrases import Phrase, phrase
from cutcard.table.session.session import Session


def due_between_rounds(session: Session) -> Due:
    """BETS once nothing stands in the way of a round."""
    if session.status.current != pb.TABLE_STATUS_OPEN:
        return NOTHING
    if not session.dealer:
        return SIGN_IN
    if session.shoe is None or session.shoe.cut_card_out:
        return SHOE
    return BURN if session.burns_due else BETS


def awaited(phase: Phase, seat: int, *, common: bool = False) -> Phrase:
    """Completes "the table waits for"."""
    if common and seat:
        return phrase("awaited-common-card") if phase is Phase.CARD else phrase("awaited-common-decision")
    return phrase(f"awaited-{phase}", seat=seat)
