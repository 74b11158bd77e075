"""What the released version understands of a random table, and of a command."""

from collections.abc import Collection, Mapping
from typing import Any

from cutcard import v1 as pb

PROTOCOLS = ("angel", "barcode", "beetek", "ssi")

_KEYS = ("assume", "burn_cards", "cut_card_after")
_LIMITS = ("min_bet", "max_bet", "min_side_bet", "max_side_bet", "second_supervisor_above")
_TIMERS = (
    "betting_ms",
    "offers_ms",
    "decision_ms",
    "wallet_ms",
    "overdue_ms",
    "assumed_end_ms",
    "idle_seat_ms",
)
_RULES = (
    "decks",
    "soft_17",
    "blackjack_pays",
    "hole_card",
    "dealer_blackjack_takes",
    "double_on",
    "double_after_split",
    "max_hands",
    "resplit_aces",
    "hit_split_aces",
    "split_deal",
    "surrender",
    "insurance",
    "even_money",
    "stray_card",
)
_NEW_KINDS = ("decide_ahead", "tip", "free_seat", "reject", "withdraw", "adjust_hand")
_NEW_FIELDS = {
    "PlaceBetRequest": ("side_bets", "behind"),
    "AnswerOfferRequest": ("take_back",),
    "ActRequest": ("order",),
    "RuleRequest": ("halt",),
    "Resume": ("reads",),
    "VoidSeat": ("player", "path"),
    "VoidSettled": ("player", "path"),
    "Adjust": ("player",),
    "Approve": ("card",),
}


def as_released(table: Mapping[str, Any]) -> dict[str, Any]:
    return _only(table, _KEYS) | {
        "rules": _only(table["rules"], _RULES),
        "timers": _only(table["timers"], _TIMERS),
        "limits": {currency: _only(limits, _LIMITS) for currency, limits in table["limits"].items()},
    }


def make_old(command: pb.Command) -> bool:
    """Takes out what a client of that time could not have said. False if that is the whole command."""
    kind = command.WhichOneof("kind") or ""
    ruled = command.rule.ruling.WhichOneof("kind") or ""
    if kind in _NEW_KINDS or ruled in _NEW_KINDS:
        return False
    for message in (getattr(command, kind), *([getattr(command.rule.ruling, ruled)] if ruled else ())):
        for field in _NEW_FIELDS.get(message.DESCRIPTOR.name, ()):
            message.ClearField(field)
    return True


def _only(section: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if key in keys}
