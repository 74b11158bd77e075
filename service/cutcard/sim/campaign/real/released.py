"""What the released version understands of a random table."""

from collections.abc import Collection, Mapping
from typing import Any

PROTOCOLS = ("angel", "barcode", "beetek", "ssi")

_KEYS = ("assume", "burn_cards", "cut_card_after")
_LIMITS = ("min_bet", "max_bet", "min_side_bet", "max_side_bet", "second_supervisor_above")
_TIMERS = ("betting_ms", "offers_ms", "decision_ms", "wallet_ms", "overdue_ms", "assumed_end_ms", "idle_seat_ms")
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


def as_released(table: Mapping[str, Any]) -> dict[str, Any]:
    return _only(table, _KEYS) | {
        "rules": _only(table["rules"], _RULES),
        "timers": _only(table["timers"], _TIMERS),
        "limits": {currency: _only(limits, _LIMITS) for currency, limits in table["limits"].items()},
    }


def _only(section: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if key in keys}
