"""How often the protection report flags simulated players who know the hole card, and honest ones.

From the repository's root: python -m benchmarks.hole_card_power
"""

from collections import Counter
from dataclasses import replace

from cutcard.blackjack.rules.options import PRESETS
from tests.audit.reports.hole_card_room import CHEATS, DEALERS, HONEST, Room

ROUNDS = (100, 200, 500, 1_000, 2_000)
SEEDS = 20
HONEST_SEEDS, HONEST_ROUNDS = 100, 300


def power() -> None:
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


def false_alarms() -> None:
    for decks in (2, 8):
        rules = replace(PRESETS["classic"], decks=decks)
        flagged = sum(
            bool(Room(seed, HONEST, rules).flags_after(HONEST_ROUNDS)) for seed in range(HONEST_SEEDS)
        )
        print(f"Honest play, {decks} decks: {flagged} of {HONEST_SEEDS} reports of {HONEST_ROUNDS} rounds")


if __name__ == "__main__":
    power()
    false_alarms()
