"""Three operators at the same tables: the others' bets and wins, when one wallet stops answering."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

from cutcard import v1 as pb
from cutcard.sim.bench.figures import CONFIG, TABLE_DEFAULTS, Figures, latencies
from cutcard.sim.process import ServeProcess, toml_text
from cutcard.sim.studio.remote import Access, open_studio
from cutcard.sim.wallets import OPERATORS, open_wallet, operators_section
from cutcard.wallet.reference.server import Faults

TABLES = 8
_DEAD = "east"
_PACE = 0.1
_TIMEOUT_MS = 2_000
# A median may grow by this share, and by this much more, and still count as unchanged.
_SLACK, _SLACK_MS = 0.25, 3.0


class _Stopwatch:
    """By the journal's own times: from the record that orders a transfer to the one with its answer."""

    def __init__(self) -> None:
        self.samples_s: dict[str, list[float]] = defaultdict(list)
        self.rounds = 0
        self._ordered_ms: dict[str, int] = {}

    def take(self, update: pb.Update) -> None:
        for event in update.events:
            self.rounds += event.HasField("round_ended")
            if event.HasField("transfer") and event.transfer.operator != _DEAD:
                self._ordered_ms[event.transfer.id] = update.time_ms
            elif event.wager.state == pb.WAGER_STATE_CONFIRMED:
                self._answered("bet", event.wager.id, update.time_ms)
            elif event.transfer_outcome.state == pb.TRANSFER_STATE_TAKEN:
                self._answered("win", event.transfer_outcome.transfer.id, update.time_ms)

    def lap(self) -> tuple[int, dict[str, dict[str, float]]]:
        lap = self.rounds, {kind: latencies(self.samples_s[kind]) for kind in ("bet", "win")}
        self.rounds, self.samples_s = 0, defaultdict(list)
        return lap

    def _answered(self, kind: str, transfer: str, time_ms: int) -> None:
        if (ordered_ms := self._ordered_ms.pop(transfer, None)) is not None:
            self.samples_s[kind].append((time_ms - ordered_ms) / 1000)


async def dead_wallet(directory: Path, count: int, seconds: float) -> Figures:
    tables, names, watch = [f"bj{number}" for number in range(1, count + 1)], list(OPERATORS), _Stopwatch()
    async with AsyncExitStack() as stack:
        wallets, sections = {}, {}
        for name, protocol in OPERATORS.items():
            wallets[name], sections[name] = await open_wallet(
                stack, protocol, directory / f"{name}.key", opening_balance=10**9
            )
        written = {
            "operators": operators_section(sections, _TIMEOUT_MS),
            "tables": {table: {"reader": {"agent": True}} for table in tables},
        }
        service = stack.enter_context(ServeProcess(CONFIG + toml_text(written) + TABLE_DEFAULTS, directory))
        await service.start()
        studio = await stack.enter_async_context(
            open_studio(
                Access([service.address]),
                tables,
                directory / "spools",
                watch.take,
                seats=2 * len(names),
                pace=_PACE,
                gateway_at=lambda seat: names[seat % len(names)],
            )
        )
        playing = [asyncio.create_task(driver.play()) for driver in studio.drivers.values()]
        try:
            await asyncio.sleep(seconds)
            rounds_before, before = watch.lap()
            # It takes connections and never answers, which costs more than a wallet that refuses them.
            wallets[_DEAD].faults = Faults(delay_ms=3_600_000)
            await asyncio.sleep(seconds)
            rounds_after, after = watch.lap()
        finally:
            for task in playing:
                task.cancel()
            await asyncio.wait(playing)
    return {
        "tables": count,
        "rounds_all_alive": rounds_before,
        "rounds_one_dead": rounds_after,
        **{f"{kind}s_all_alive": before[kind] for kind in before},
        **{f"{kind}s_one_dead": after[kind] for kind in after},
        "target": "the other operators' median bet and win are as quick as before",
        "met": all(
            after[k]["median_ms"] <= before[k]["median_ms"] * (1 + _SLACK) + _SLACK_MS for k in before
        ),
    }
