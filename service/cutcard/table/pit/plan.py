"""A ruling that has passed its checks. The preview shows the plan, and confirming carries it out."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.blackjack.round.steps import Drawn
from cutcard.blackjack.rules.cards import Card, CardError, parse_card
from cutcard.phrases import Phrase, phrase
from cutcard.refusal import Refused
from cutcard.table.state import State


@dataclass(frozen=True, slots=True)
class Plan:
    lines: list[Phrase]
    carry_out: Callable[[], object]
    moved: dict[str, int] = field(default_factory=dict)
    # What happens in place of `lines`, because of a secret card. So it is in no preview and no proposal.
    failure: Phrase | None = None


def cannot_rule(why: Phrase) -> Refused:
    return Refused(pb.REASON_RULING_REFUSED, why)


def require_halted(state: State, to_do: Phrase) -> None:
    if state.halt.cause is None:
        raise cannot_rule(phrase("halt-first", to_do=to_do))


def require_card(text: str) -> Card:
    try:
        return parse_card(text)
    except CardError:
        # What was typed may be nearly a secret card, so it is not repeated.
        raise Refused(pb.REASON_BAD_REQUEST, phrase("not-a-card")) from None


def keyed(state: State, text: str) -> Drawn:
    """A card that the ruling in hand brings."""
    return Drawn(state.out.sequence, require_card(text), state.out.now_ms, keyed=True)


def hide_card(ruling: pb.Ruling) -> None:
    """The card that a ruling brings may be secret, so it is in no event and no state."""
    if (kind := ruling.WhichOneof("kind")) in ("key_card", "correct_card", "insert_card"):
        getattr(ruling, kind).card = ""
