"""Kills the service in the middle of a crowd's payouts, and checks every player's balance afterwards."""

import asyncio
from contextlib import closing
from pathlib import Path

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.journal.opening import open_store
from cutcard.sim.bench.crowd.measure import until_nothing_is_owed
from cutcard.sim.bench.crowd.play import TABLE, stake_of
from cutcard.sim.bench.crowd.stage import Stage, open_stage, seat_the_crowd
from cutcard.sim.bench.figures import Figures, at_most, judged
from cutcard.sim.bench.load import open_load
from cutcard.sim.wallets import OPERATORS, units_per_major
from cutcard.wallet.reference.server import OPENING_BALANCE

_POLL_S = 0.01


async def killed_while_paying(directory: Path, players: int) -> Figures:
    """With SIGKILL: at the first results, and soon after each start until all of them are journaled."""
    async with open_stage(directory, with_wallets=True, window_s=600) as stage:
        async with open_load(stage.tokens) as load, seat_the_crowd(stage, load, players) as (table, _):
            await table.bet()
            await table.deal(close_betting=True)
            await table.decide(pb.CHOICE_STAND)
            await table.play_the_dealers_hand()
            table.act(pb.ACT_END)
            await table.until(lambda gateway: gateway.heard["round_decided"] > 0, "the first results")
            stage.service.kill()
        results_at_kills = [_results(stage)]
        while results_at_kills[-1] < players:
            await stage.service.start()
            head = _head(stage)
            while _head(stage) < head + 5 and _results_lack(stage):
                await asyncio.sleep(_POLL_S)
            stage.service.kill()
            results_at_kills.append(_results(stage))
        await stage.service.start()
        await until_nothing_is_owed(stage)
        await stage.service.stop()
        wrong = 0
        for (name, wallet), gateway in zip(stage.wallets.items(), table.gateways, strict=True):
            units = units_per_major(OPERATORS[name])
            for player in gateway.players:
                expected = OPENING_BALANCE * units + stake_of(player) * units // 100
                wrong += await wallet.balance(player, "EUR") != expected
    verdict = verify_store(str(stage.data), Known())
    return judged(
        {
            "players": players,
            "results_at_each_kill": results_at_kills,
            "wrong_balances": at_most(0, wrong),
            "extra_results": at_most(0, _results(stage) - players),
            "faults_in_the_journal": at_most(0, int(not verdict.ok)),
        }
    )


def _head(stage: Stage) -> int:
    with closing(open_store(str(stage.data))) as store:
        return store.head(TABLE)


def _results_lack(stage: Stage) -> bool:
    """The round's snapshot comes with the last of them."""
    with closing(open_store(str(stage.data))) as store:
        last = store.last_snapshot(TABLE, store.head(TABLE))
    return not (last and any(e.HasField("round_ended") for e in pb.Record.FromString(last.record).events))


def _results(stage: Stage) -> int:
    with closing(open_store(str(stage.data))) as store:
        records = (pb.Record.FromString(row.record) for row in store.rows(TABLE, 1, store.head(TABLE)))
        return sum(event.player_event.HasField("settled") for record in records for event in record.events)
