"""How long a crowd takes to bet, decide and be paid, and what that costs the other tables."""

import asyncio
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.sim.bench.crowd.play import TABLE, CommonTable
from cutcard.sim.bench.crowd.stage import WINDOW_S, Stage, open_stage, seat_the_crowd
from cutcard.sim.bench.figures import Figures, at_most, judged, latencies, peak_memory_mb, under, usage
from cutcard.sim.bench.load import open_load

PLAYERS, TABLES = 10_000, 40
_ROUNDS, _ROUNDS_WITH_WALLETS = 3, 2
_PATIENCE_S = 120.0


@dataclass(frozen=True, slots=True)
class _Run:
    # By step, for each round.
    steps_s: dict[str, list[float]]
    registered_s: float
    common_cards_s: list[float]
    other_cards_s: list[float]
    memory_mb: float
    cpu_s: float
    journal_bytes: int

    @property
    def time_s(self) -> float:
        return sum(map(sum, self.steps_s.values()))


async def crowd(directory: Path, players: int, tables: int) -> Figures:
    try:
        small = await _run(directory / "small", max(players // 10, 1), tables)
        full = await _run(directory / "full", players, tables)
    except CutcardError as error:
        return _failed(players, error)
    others = {"other_tables_card_p99_ms": full.other_cards_s} if len(full.other_cards_s) > 1 else {}
    return judged(
        {
            "players": players,
            "other_tables": tables,
            "all_bets_s": under(3, max(full.steps_s["bets"])),
            "all_decisions_s": under(3, max(full.steps_s["decisions"])),
            **{
                name: under(100, latencies(samples_s)["p99_ms"])
                for name, samples_s in {"card_p99_ms": full.common_cards_s, **others}.items()
            },
            "end_to_all_results_s": under(2, max(full.steps_s["end"])),
            "memory_mb": under(500, full.memory_mb),
            "time_against_a_tenth": at_most(12, full.time_s / small.time_s),
            "journal_against_a_tenth": at_most(12, full.journal_bytes / small.journal_bytes),
            "cards": len(full.common_cards_s) + len(full.other_cards_s),
            "registering_s": round(full.registered_s, 2),
            "service_cpu_s_a_round": round(full.cpu_s / _ROUNDS, 2),
            "journal_mb_a_round": round(full.journal_bytes / _ROUNDS / 1e6, 2),
        }
    )


async def _run(directory: Path, players: int, tables: int) -> _Run:
    steps_s = defaultdict(list)
    async with (
        open_stage(directory, ordinary=tables) as stage,
        open_load(stage.tokens) as load,
        seat_the_crowd(stage, load, players) as (table, registered_s),
    ):
        before = await asyncio.to_thread(usage, stage.service)
        for _ in range(_ROUNDS):
            steps_s["bets"].append(await table.bet())
            await table.deal(close_betting=True)
            steps_s["decisions"].append(await table.decide(pb.CHOICE_HIT))
            await table.draw_common_card()
            steps_s["decisions"].append(await table.decide(pb.CHOICE_STAND))
            await table.play_the_dealers_hand()
            steps_s["end"].append(await table.end())
        cpu_s = (await asyncio.to_thread(usage, stage.service)).cpu_s - before.cpu_s
        common_s, others_s = await _card_latencies(table)
        memory_mb = peak_memory_mb(stage.service)
    with closing(open_store(str(stage.data))) as store:
        size = sum(len(row.record) for row in store.rows(TABLE, 1, store.head(TABLE)))
    return _Run(steps_s, registered_s, common_s, others_s, memory_mb, cpu_s, size)


async def _card_latencies(table: CommonTable) -> tuple[list[float], list[float]]:
    """To the last gateway: at the common table, and at the others."""
    cards = list(table.cards)
    await table.until(lambda gateway: all(card[:2] in gateway.arrived_s for card in cards), "the last cards")
    common_s, others_s = list[float](), list[float]()
    for name, sequence, drawn_s in cards:
        arrived_s = max(gateway.arrived_s[name, sequence] for gateway in table.gateways)
        (common_s if name == TABLE else others_s).append(arrived_s - drawn_s)
    return common_s, others_s


async def crowd_with_wallets(directory: Path, players: int) -> Figures:
    """Each round's bets go out as the last one ends, so they meet its wins on the way to the wallets."""
    bets_s, doubles_s, ends_s = [], [], []
    try:
        async with (
            open_stage(directory, with_wallets=True) as stage,
            open_load(stage.tokens) as load,
            seat_the_crowd(stage, load, players) as (table, _),
        ):
            before = await asyncio.to_thread(usage, stage.service)
            for _ in range(_ROUNDS_WITH_WALLETS):
                bets_s.append(await table.bet())
                await table.deal(close_betting=False)
                doubles_s.append(await table.decide(pb.CHOICE_DOUBLE))
                if table.failed_stakes:
                    raise CutcardError(f"{table.failed_stakes:,} stakes failed")
                await table.draw_common_card()
                await table.play_the_dealers_hand()
                ends_s.append(await table.end())
            await until_nothing_is_owed(stage)
            cpu_s = (await asyncio.to_thread(usage, stage.service)).cpu_s - before.cpu_s
            memory_mb = peak_memory_mb(stage.service)
    except CutcardError as error:
        return _failed(players, error)
    wins, wins_s = _wins(stage)
    return judged(
        {
            "players": players,
            "all_bets_confirmed_s": under(WINDOW_S, max(bets_s)),
            "all_wins_delivered_s": under(WINDOW_S, wins_s),
            "stakes_failed": at_most(0, table.failed_stakes),
            "all_doubles_confirmed_s": round(max(doubles_s), 2),
            "end_to_all_results_s": round(max(ends_s), 2),
            "wins": wins,
            "memory_mb": memory_mb,
            "service_cpu_s_a_round": round(cpu_s / _ROUNDS_WITH_WALLETS, 2),
        }
    )


async def until_nothing_is_owed(stage: Stage) -> None:
    deadline_s = time.monotonic() + _PATIENCE_S
    while (await asyncio.to_thread(usage, stage.service)).outbox_depth:
        if time.monotonic() > deadline_s:
            raise CutcardError(f"wins were still owed after {_PATIENCE_S:g} s")
        await asyncio.sleep(0.5)
    with closing(open_store(str(stage.data))) as store:
        while store.stored_outbox(TABLE) and time.monotonic() < deadline_s:
            await asyncio.sleep(0.1)


def _wins(stage: Stage) -> tuple[int, float]:
    """How many the wallets took, and by the journal the longest time from a round's end to one of them."""
    ended_ms, times_ms = dict[str, int](), []
    with closing(open_store(str(stage.data))) as store:
        for row in store.rows(TABLE, 1, store.head(TABLE)):
            for event in pb.Record.FromString(row.record).events:
                if event.HasField("round_ended"):
                    ended_ms[event.round_ended.round] = row.time_ms
                elif event.transfer_outcome.transfer.kind == pb.TRANSFER_KIND_WIN:
                    times_ms.append((event.transfer_outcome.transfer.round, row.time_ms))
    return len(times_ms), max(time_ms - ended_ms[round] for round, time_ms in times_ms) / 1000


def _failed(players: int, error: CutcardError) -> Figures:
    return {"players": players, "target": "every round is played out", "met": False, "failure": str(error)}
