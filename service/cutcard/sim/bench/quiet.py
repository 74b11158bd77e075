"""One quiet table: from a card's bytes on a pseudo-terminal to its update at a subscriber."""

import asyncio
import os
import statistics
import time
import tty
from pathlib import Path

from cutcard.sim.bench.figures import CONFIG, TABLE_DEFAULTS, Figures, latencies
from cutcard.sim.bench.floors import QUIET_PAUSE_S, commit_ms, open_echo, round_trip_ms
from cutcard.sim.bench.load import make_tokens, open_load
from cutcard.sim.process import ServeProcess
from cutcard_drivers.registry import lookup

_TURNS = 20
_TIMES_THE_FLOOR = 1.3


async def quiet_table(directory: Path, seconds: float) -> Figures:
    """The cards and their floor take short turns, since a machine's speed drifts by more than the margin."""
    make_voice = lookup("beetek").voice
    assert make_voice
    voice, turn_s = make_voice(), seconds / _TURNS
    samples_s, floors_ms, ratios = list[float](), list[float](), list[float]()
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    reader = f'reader = {{ protocol = "beetek", port = "{os.ttyname(theirs)}" }}'
    config = f'{CONFIG}data = "data"\nsecurity.tokens = true\n{TABLE_DEFAULTS}[tables.t1]\n{reader}\n'
    tokens, written_s = make_tokens(str(directory / "data")), 0.0

    def draw(card: str) -> None:
        nonlocal written_s
        frame = voice.card(card)
        written_s = time.monotonic()
        os.write(ours, frame)

    os.close(theirs)
    try:
        with ServeProcess(config, directory) as service:
            await service.start()
            async with open_load(tokens) as load, open_echo() as echo:
                await load.add(service.address, ["t1"], feeds=False, one_stream=False)
                (driver,) = load.drivers
                driver.draw = draw
                for _ in range(_TURNS):
                    cards_s, end_s = list[float](), time.monotonic() + turn_s / 2
                    while time.monotonic() < end_s or not cards_s:
                        await asyncio.sleep(QUIET_PAUSE_S)
                        if await driver.step():
                            cards_s.append(driver.arrived_s - written_s)
                    trip_ms = await round_trip_ms(echo, turn_s / 4, QUIET_PAUSE_S)
                    floors_ms.append(trip_ms + commit_ms(directory, turn_s / 4, QUIET_PAUSE_S))
                    ratios.append(statistics.median(cards_s) * 1000 / floors_ms[-1])
                    samples_s += cards_s
    finally:
        os.close(ours)
    ratio = statistics.median(ratios)
    return {
        "target": f"a median of at most {_TIMES_THE_FLOOR} times one bare round trip and one bare commit",
        "met": ratio <= _TIMES_THE_FLOOR,
        **latencies(samples_s),
        "floor_ms": round(statistics.median(floors_ms), 3),
        "times_the_floor": round(ratio, 2),
        "cards": len(samples_s),
    }
