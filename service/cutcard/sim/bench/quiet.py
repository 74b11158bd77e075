"""One quiet table: from a card's bytes on a pseudo-terminal to its update at a subscriber."""

import asyncio
import os
import time
import tty
from pathlib import Path

from cutcard.sim.bench.figures import CONFIG, TABLE_DEFAULTS, Figures, latencies
from cutcard.sim.bench.floors import QUIET_PAUSE_S, Floors
from cutcard.sim.bench.load import make_tokens, open_load
from cutcard.sim.process import ServeProcess
from cutcard_drivers.registry import lookup

_LEAST_CARDS = 20
_TIMES_THE_FLOOR = 1.3


async def quiet_table(directory: Path, seconds: float, floors: Floors) -> Figures:
    make_voice = lookup("beetek").voice
    assert make_voice
    voice, samples_s = make_voice(), list[float]()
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
            async with open_load(tokens) as load:
                await load.add(service.address, ["t1"], feeds=False, one_stream=False)
                (driver,), end_s = load.drivers, time.monotonic() + seconds
                driver.draw = draw
                while time.monotonic() < end_s or len(samples_s) < _LEAST_CARDS:
                    await asyncio.sleep(QUIET_PAUSE_S)
                    if await driver.step():
                        samples_s.append(driver.arrived_s - written_s)
    finally:
        os.close(ours)
    found, floor_ms = latencies(samples_s), floors.round_trip_ms + floors.commit_ms
    return {
        "target": f"a median of at most {_TIMES_THE_FLOOR} times one bare round trip and one bare commit",
        "met": found["median_ms"] <= _TIMES_THE_FLOOR * floor_ms,
        **found,
        "times_the_floor": round(found["median_ms"] / floor_ms, 2),
        "cards": len(samples_s),
    }
