"""The rule options, their valid values, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from cutcard.errors import CutcardError


class RulesError(CutcardError):
    """An unknown preset, key or value."""


@dataclass(frozen=True, slots=True)
class Rules:
    """One table's rule set. The defaults are the `live` preset."""

    decks: int = 8
    soft_17: Literal["stand", "hit"] = "stand"
    blackjack_pays: Literal["3:2", "6:5"] = "3:2"
    hole_card: Literal["peek_ace_ten", "peek_ace", "no_peek", "none"] = "peek_ace"
    dealer_blackjack_takes: Literal["all", "original"] = "all"
    double_on: Literal["any", "9-11", "10-11"] = "9-11"
    double_after_split: bool = False
    max_hands: int = 2
    resplit_aces: bool = False
    hit_split_aces: bool = False
    split_deal: Literal["both_first", "one_at_a_time"] = "both_first"
    surrender: Literal["none", "late", "early", "in_turn"] = "none"
    insurance: bool = True
    even_money: bool = False
    stray_card: Literal["burn", "next_card"] = "burn"
    charlie: int = 0
    free_double: bool = False
    free_split: bool = False
    dealer_22: Literal["bust", "push"] = "bust"
    bet_behind: bool = False
    seating: Literal["seats", "common"] = "seats"

    @property
    def common(self) -> bool:
        return self.seating == "common"

    @property
    def allows_crowd(self) -> bool:
        return self.bet_behind or self.common


_YES_OR_NO = (True, False)

OPTIONS: dict[str, tuple[object, ...]] = {
    "decks": tuple(range(1, 9)),
    "soft_17": ("stand", "hit"),
    "blackjack_pays": ("3:2", "6:5"),
    "hole_card": ("peek_ace_ten", "peek_ace", "no_peek", "none"),
    "dealer_blackjack_takes": ("all", "original"),
    "double_on": ("any", "9-11", "10-11"),
    "double_after_split": _YES_OR_NO,
    "max_hands": (1, 2, 3, 4),
    "resplit_aces": _YES_OR_NO,
    "hit_split_aces": _YES_OR_NO,
    "split_deal": ("both_first", "one_at_a_time"),
    "surrender": ("none", "late", "early", "in_turn"),
    "insurance": _YES_OR_NO,
    "even_money": _YES_OR_NO,
    "stray_card": ("burn", "next_card"),
    "charlie": (0, 5, 6, 7),
    "free_double": _YES_OR_NO,
    "free_split": _YES_OR_NO,
    "dealer_22": ("bust", "push"),
    "bet_behind": _YES_OR_NO,
    "seating": ("seats", "common"),
}

_CLASSIC = Rules(double_on="any", bet_behind=True)
_UNLIMITED = replace(_CLASSIC, split_deal="one_at_a_time", charlie=6, bet_behind=False, seating="common")

PRESETS: dict[str, Rules] = {
    "live": Rules(),
    "live_surrender": Rules(surrender="in_turn"),
    "american": Rules(
        decks=6,
        hole_card="peek_ace_ten",
        double_on="any",
        double_after_split=True,
        max_hands=4,
        split_deal="one_at_a_time",
        surrender="late",
        even_money=True,
    ),
    "european": Rules(decks=6, hole_card="none", double_after_split=True, even_money=True),
    "classic": _CLASSIC,
    "unlimited": _UNLIMITED,
    "free_bet": replace(_UNLIMITED, free_double=True, free_split=True, dealer_22="push"),
}


def spell(value: object) -> str:
    """An option's value as it is written in a file or after `--set`."""
    return str(value).strip().lower()


def make_rules(choices: Mapping[str, object]) -> Rules:
    """Builds a rule set from `preset` and overrides. Values may be text, in any letter case."""
    overrides: dict[str, Any] = {}
    for written, value in choices.items():
        key = spell(written)
        if key in overrides:
            raise RulesError(f"the rule {key} is given twice")
        overrides[key] = _pick(key, value)
    rules = replace(PRESETS[overrides.pop("preset", "live")], **overrides)
    if rules.common and rules.split_deal != "one_at_a_time":
        raise RulesError("a common hand deals one card at a time: set split_deal to one_at_a_time")
    if rules.common and rules.bet_behind:
        raise RulesError("a common hand has no seats to bet behind: set bet_behind to false")
    return rules


def _pick(key: str, value: object) -> object:
    valid = tuple(PRESETS) if key == "preset" else OPTIONS.get(key)
    if valid is None:
        raise RulesError(f"unknown rule {key[:40]!r}: the rules are preset, {', '.join(OPTIONS)}")
    for option in valid:
        if spell(option) == spell(value):
            return option
    raise RulesError(f"{key} cannot be {str(value)[:40]!r}: use one of {', '.join(map(spell, valid))}")
