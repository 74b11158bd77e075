"""What an outage, a stall, a handover or a fault of the service's own must not cost a table."""

import asyncio
import threading
import time

import pytest

from cutcard import v1 as pb
from cutcard.journal.log import Log
from cutcard.runtime import rate_limit
from cutcard.runtime.hosting import hosted_tables
from cutcard.runtime.node import Node
from cutcard.runtime.readers.local import LocalReader
from cutcard.runtime.runner import inbox
from cutcard_drivers.port import PortSettings, ReaderPort
from tests.api.services.test_reader import AGENT, Feed, start_dealing
from tests.rig import PATIENCE_S, QUIET_TABLE, TABLE, kinds, reason_of, refused, rig, until

GRACE_MS = 20


@pytest.fixture
def patient(monkeypatch):
    """However slow the machine, a retry comes in time."""
    monkeypatch.setattr(inbox, "RETRY_WINDOW_S", PATIENCE_S)


async def to_the_reveal(r):
    """The dealer has 15, and must draw once the hole card is turned."""
    feed = await start_dealing(r)
    await feed.cards(3, "Kh 6c")
    await r.decide("stand")
    return feed


async def outwait_the_grace(r):
    runner = r.service.node.runner(TABLE)
    await until(lambda: runner._inbox.reads_waiting or runner.table.state().irregularities)
    await asyncio.sleep(3 * GRACE_MS / 1000)


async def assert_no_slip(r):
    await r.act("reveal")
    state = await r.due(pb.DUE_KIND_END)
    assert (list(state.irregularities), state.dealer_hand.total) == ([], 17)


async def test_a_card_waits_for_the_reveal_that_was_turned_away_while_the_store_was_away(tmp_path, patient):
    async with rig(tmp_path, defaults=AGENT, grace_ms=GRACE_MS) as r:
        feed = await to_the_reveal(r)
        r.service.node._on_lease_health(False)
        assert reason_of(await refused(r.act("reveal"))) == "UNAVAILABLE"
        await feed.cards(5, "2d")
        await outwait_the_grace(r)
        r.service.node._on_lease_health(True)
        await outwait_the_grace(r)
        await assert_no_slip(r)


async def test_a_card_waits_for_the_reveal_that_is_retried_after_a_handover(tmp_path, patient):
    async with rig(tmp_path, defaults=AGENT, grace_ms=2000) as r:
        feed = await to_the_reveal(r)
        await feed.cards(5, "2d")
        await until(lambda: r.service.node.runner(TABLE)._inbox.reads_waiting)
        await r.service.node.stop()
    async with rig(tmp_path, defaults=AGENT, grace_ms=GRACE_MS) as r:
        feed = await Feed(r).open()
        assert feed.stored == 4
        await feed.cards(5, "2d")
        await outwait_the_grace(r)
        await assert_no_slip(r)


async def test_a_stopping_table_takes_the_act_that_a_card_from_its_own_port_waits_for(tmp_path):
    async with rig(tmp_path, grace_ms=2000) as r:
        round_id = await r.open_table()
        await r.bet()
        runner = r.service.node.runner(TABLE)
        r.reader.present("Ts")
        await until(lambda: runner._inbox.reads_waiting)
        stopping = asyncio.ensure_future(r.service.node.stop())
        await until(lambda: runner._stopping)
        await r.act("close_betting", round=round_id)
        await stopping
    async with rig(tmp_path) as r:
        state = await r.state()
        assert [slip.code for slip in state.irregularities] == ["reader_gap"]
        assert state.seats[0].hands[0].cards == ["Ts"]


async def test_a_stall_of_the_process_does_not_use_up_the_grace(tmp_path):
    async with rig(tmp_path, grace_ms=500) as r:
        round_id = await r.open_table()
        await r.bet()
        runner = r.service.node.runner(TABLE)
        r.reader.present("Ts")
        await until(lambda: runner._inbox.reads_waiting)
        closing = asyncio.ensure_future(r.act("close_betting", round=round_id))
        time.sleep(1.5)
        await closing
        state = await r.state()
        assert (list(state.irregularities), list(state.seats[0].hands[0].cards)) == ([], ["Ts"])


async def test_a_timer_outlives_any_number_of_acts_that_a_silent_agent_turned_away(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "SYNC_TIMEOUT_S", 0)
    timers = QUIET_TABLE["timers"] | {"betting_ms": 600_000}
    async with rig(tmp_path, defaults=AGENT | {"timers": timers}) as r:
        runner = r.service.node.runner(TABLE)
        with monkeypatch.context() as patch:
            patch.setattr(runner.reader, "sync", lambda done: done())
            await r.open_table()
        await r.bet()
        runner.expire_timer()
        answers = []
        for number in range(2_100):
            runner.command("local", pb.Command(change_shoe={"request_id": str(number)}), answers.append)
            await asyncio.sleep(0)
        await until(lambda: len(answers) == 2_100)
        await Feed(r).open()
        await r.due(pb.DUE_KIND_CARD)


@pytest.mark.parametrize(("part", "step"), [(Log, "add"), (Node, "_on_committed")])
async def test_a_fault_at_any_step_is_answered_and_the_table_starts_again(tmp_path, monkeypatch, part, step):
    monkeypatch.setattr(hosted_tables, "_RETRY_AFTER_FAULT_S", 0)
    real, faults = getattr(part, step), []

    def faulty(*arguments):
        if faults:
            raise faults.pop()
        return real(*arguments)

    monkeypatch.setattr(part, step, faulty)
    async with rig(tmp_path) as r:
        # The second one meets the table's restart.
        faults += [KeyError(), KeyError()]
        assert reason_of(await refused(r.call("TakeSeat", seat=1, player="p1"))) in (
            "INTERNAL",
            "UNAVAILABLE",
        )
        await until(lambda: r.service.node.runner(TABLE) and not faults)
        assert "seat_changed" in kinds((await r.call("TakeSeat", seat=2, player="p2")).update)


async def test_ports_that_are_slow_to_close_do_not_wait_for_one_another(tmp_path, monkeypatch):
    all_closing = threading.Barrier(50, timeout=PATIENCE_S / 6)
    monkeypatch.setattr(ReaderPort, "close", lambda _: all_closing.wait())
    readers = [LocalReader(PortSettings("beetek", str(tmp_path / "port")), None) for _ in range(50)]
    await asyncio.gather(*(reader.close() for reader in readers))
    assert not all_closing.broken


def test_a_quiet_spell_saves_up_no_more_than_one_burst(monkeypatch):
    now_s = 0.0
    monkeypatch.setattr(rate_limit.time, "monotonic", lambda: now_s)
    limit = rate_limit.Bucket(5, 50)
    now_s = 3_600.0
    assert sum(limit.take() for _ in range(200)) == 50
    now_s += 1
    assert sum(limit.take() for _ in range(200)) == 5
