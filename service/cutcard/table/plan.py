"""A ruling that has passed its checks. The preview shows the plan, and confirming carries it out."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import Card, CardError, parse_card
from cutcard.table.refusal import Refusal, cannot_rule
from cutcard.table.state import State


@dataclass(frozen=True, slots=True)
class Plan:
    lines: list[str]
    carry_out: Callable[[], object]
    moved: dict[str, int] = field(default_factory=dict)


def require_halted(state: State, doing: str) -> None:
    if state.halt is None:
        raise cannot_rule(f"the table is not halted: halt it before you {doing}")


def require_card(text: str) -> Card:
    try:
        return parse_card(text)
    except CardError:
        # What was typed may be nearly a secret card, so it is not repeated.
        message = "that is not a card: write the rank, then the suit, with T for a ten"
        raise Refusal(pb.REASON_BAD_REQUEST, message) from None
