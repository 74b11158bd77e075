"""How often the protection report flags simulated cheats, and honest play.

From the repository's root: python -m benchmarks.protection_power [hole-card | counting | shoes]
"""

import sys
from collections import Counter
from dataclasses import replace

from cutcard.blackjack.rules.options import PRESETS
from tests.audit.reports.hole_card_room import CHEATS, DEALERS, HONEST, Room
from tests.audit.reports.test_protection import COUNTERS, flagged, tens, watched
from tests.audit.reports.test_protection import HONEST as BETTORS

ROUNDS = (100, 200, 500, 1_000, 2_000)
SEEDS = 20
HONEST_SEEDS, HONEST_ROUNDS = 100, 300


def hole_card() -> None:
    caught: Counter[tuple[str, int]] = Counter()
    for seed in range(SEEDS):
        room = Room(seed, (*CHEATS, "sloppy"))
        for rounds in ROUNDS:
            subjects = {flag.subject for flag in room.flags_after(rounds)}
            caught.update((name, rounds) for name in {subject.split()[0] for subject in subjects})
            caught.update((subject, rounds) for subject in subjects if subject.startswith("partner with"))
    print(f"Reports of {SEEDS} that flagged each, after {ROUNDS} rounds")
    for name in (*CHEATS, *(f"partner with {dealer}" for dealer in DEALERS), "sloppy"):
        print(f"{name:<18}", *(f"{caught[name, rounds]:>3}" for rounds in ROUNDS), flush=True)
    for decks in (2, 8):
        rules = replace(PRESETS["classic"], decks=decks)
        alarms = sum(
            bool(Room(seed, HONEST, rules).flags_after(HONEST_ROUNDS)) for seed in range(HONEST_SEEDS)
        )
        print(f"Honest play, {decks} decks: {alarms} of {HONEST_SEEDS} reports of {HONEST_ROUNDS} rounds")


def counting() -> None:
    def noisy(count, last, won, rng):
        return COUNTERS["ramp"](count, last, won, rng) + rng.choice((0, 10))

    shoes = {"ramp_give_or_take_a_fifth": 20, "covered": 20, "noisy": 40}
    for name, bettor in (COUNTERS | {"noisy": noisy}).items():
        half, bettors, caught = shoes.get(name, 10), BETTORS | {name: bettor}, [0, 0]
        for seed in range(SEEDS):
            protection = None
            for part in range(2):
                protection = watched(2 * seed + part, half, bettors, protection)
                caught[part] += ("player", name, "stakes") in flagged(protection)
        print(f"{name}, over {half} and {2 * half} shoes: {caught} of {SEEDS}", flush=True)


def short_shoes() -> None:
    for missing in (24, 32, 40):
        reports = (
            watched(seed, 1, BETTORS, watched(seed + 1_000, 19, BETTORS), without=tens(missing))
            for seed in range(2 * SEEDS)
        )
        print(f"One shoe in 20 lacks {missing} tens: {sum(map(bool, map(flagged, reports)))} of {2 * SEEDS}")
    for missing, shoes in ((16, 5), (8, 30), (4, 100)):
        caught = sum(bool(flagged(watched(n, shoes, BETTORS, without=tens(missing)))) for n in range(SEEDS))
        print(f"Each of {shoes} shoes lacks {missing} tens: {caught} of {SEEDS}", flush=True)
    alarms = sum(bool(flagged(watched(seed, 8, BETTORS, decks=(2, 6, 8)[seed % 3]))) for seed in range(600))
    print(f"Honest bettors, 8 shoes: {alarms} of 600")


PARTS = {"hole-card": hole_card, "counting": counting, "shoes": short_shoes}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
