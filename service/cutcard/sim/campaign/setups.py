"""Random tables, as a config file would give them."""

from typing import Any

from cutcard.sim.people import Chance

TABLES = tuple(f"bj{number}" for number in range(1, 9))
PROTOCOLS = ("angel", "barcode", "beetek", "rfid", "ssi")
# They play at every table at once. Each operator has an Ann, so money sent to the wrong wallet would land.
PLAYERS = ("north:ann", "north:bo", "south:ann", "south:cy", "east:ann")
CURRENCIES = ("EUR", "JPY", "KWD")

_EITHER = (False, True)
_RULES: dict[str, tuple[object, ...]] = {
    "decks": (1, 1, 2, 2, 3, 4, 5, 6, 7, 8),
    "soft_17": ("stand", "hit"),
    "blackjack_pays": ("3:2", "6:5"),
    "hole_card": ("peek_ace_ten", "peek_ace", "no_peek", "none"),
    "dealer_blackjack_takes": ("all", "original"),
    "double_on": ("any", "9-11", "10-11"),
    "double_after_split": _EITHER,
    "max_hands": (1, 2, 3, 4),
    "resplit_aces": _EITHER,
    "hit_split_aces": _EITHER,
    "split_deal": ("both_first", "one_at_a_time"),
    "surrender": ("none", "late", "early", "in_turn"),
    "insurance": _EITHER,
    "even_money": _EITHER,
    "stray_card": ("burn", "next_card"),
    "charlie": (0, 0, 5, 5, 6, 7),
    "free_double": _EITHER,
    "free_split": _EITHER,
    "dealer_22": ("bust", "push"),
}
# Most tables have seats alone, whose rounds are the quickest.
_SEATINGS: tuple[dict[str, object], ...] = (
    *[{}] * 3,
    {"bet_behind": True},
    {"seating": "common", "split_deal": "one_at_a_time"},
)
_BUILT_IN = ("perfect_pairs", "21+3", "hot_3", "lucky_lucky", "lucky_ladies", "royal_match", "bust_it")
# The studio's own use every condition between them. The auditor has each a second time, as code.
_SIDE_BETS: tuple[tuple[str, dict[str, object]], ...] = (
    *((name, {}) for name in _BUILT_IN),
    ("hot_3", {"title": "Hotter 3", "pays": {"7-7-7": 150, "20": "7:2", "19": 0}}),
    (
        "seeing_red",
        {
            "cards": "first_two",
            "limits": {"EUR": {"min": 7, "max": 5_000}, "KWD": {"max": 0}},
            "lines": [
                {"name": "red aces", "pays": 50, "ranks": "A A", "colour": "red"},
                {"name": "red pair", "pays": 10, "same_rank": True, "colour": "red"},
                {"name": "two reds", "pays": 2, "colour": "red"},
                {"name": "consolation", "pays": "3:2", "dealer_blackjack": True},
            ],
        },
    ),
    (
        "three_in_line",
        {
            "cards": "first_two_and_up",
            "blackjack_pushes": True,
            "lines": [
                {"name": "unlucky", "pays": "5:4", "total": [13, 17]},
                {"name": "too many", "pays": 3, "bust": True},
                {"name": "spades", "pays": 12, "suit": "spades", "same_suit": True},
                {"name": "in line", "pays": 25, "straight": True, "same_colour": True},
            ],
        },
    ),
    (
        "long_way",
        {
            "cards": "dealer",
            "lines": [
                {"name": "five cards", "pays": 8, "min_cards": 5},
                {"name": "short cut", "pays": 6, "dealer_blackjack": True},
                {"name": "just over", "pays": 4, "total": 22},
                {"name": "over", "pays": "1:2", "bust": True},
            ],
        },
    ),
)
# Short, so that timers race with commands, cards and the wallet.
_TIMERS = ("betting_ms", "offers_ms", "decision_ms", "wallet_ms", "overdue_ms", "assumed_end_ms")


def random_table(chance: Chance, largest_bet: int = 10**11) -> dict[str, Any]:
    """All but its reader."""
    return {
        "rules": {key: chance.choice(values) for key, values in _RULES.items()} | chance.choice(_SEATINGS),
        "side_bets": dict(chance.sample(_SIDE_BETS, chance.randint(1, 3))),
        "allow_player_edge": True,
        "limits": {currency: _limits(chance, currency, largest_bet) for currency in CURRENCIES},
        "timers": {key: chance.randint(150, 900) for key in _TIMERS}
        | {key: chance.choice((0, chance.randint(30, 400))) for key in ("follow_ms", "video_lag_ms")}
        | {"idle_seat_ms": 5_000},
        "burn_cards": chance.choice((0, 1, 1, 3)),
        "cut_card_after": chance.choice((0, 0, 0, 30)),
        "assume": [act for act in ("peek", "reveal", "end") if chance.one_in(4)],
        "second_supervisor_for": [each for each in ("correction", "key_card") if chance.one_in(3)],
    }


def _limits(chance: Chance, currency: str, largest_bet: int) -> dict[str, int]:
    most = largest_bet if currency == "EUR" and chance.one_in(3) else chance.randint(1_000, 1_000_000)
    limits = {"min_bet": chance.choice((1, 5, 101)), "max_bet": most, "min_side_bet": 1, "max_side_bet": 999}
    limits["max_tip"] = 500
    return limits | ({"second_supervisor_above": 1_000} if chance.one_in(2) else {})
