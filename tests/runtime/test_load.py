"""One caller's load delays nobody else. These tests count and order things, and time nothing."""

import asyncio
import itertools
import os
from collections import Counter
from contextlib import suppress

import pytest

from cutcard import v1 as pb
from cutcard.api.services import gateway
from cutcard.runtime.readers import remote
from cutcard.runtime.runner import inbox
from cutcard.runtime.runner.turns import Party
from cutcard_drivers.port import REPORTS_IN_A_BURST
from tests.drivers.lines import pseudo_terminal
from tests.rig import QUIET_TABLE, TABLE, Remote, kinds, reason_of, refused, rig, until

SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
_numbers = itertools.count()


def bet(round_id, table=TABLE):
    request = {"table": table, "request_id": f"b{next(_numbers)}", "round": round_id}
    return pb.Command(place_bet=request | {"seat": 1, "player": "p1", "amount": 1000})


def in_messages(commands):
    commands = iter(commands)
    while batch := list(itertools.islice(commands, gateway.MAX_COMMANDS_IN_A_BATCH)):
        yield pb.StreamCommandsRequest(commands=batch)


async def answers(r, commands):
    stream = r.call("StreamCommands", in_messages(commands))
    return [answer async for response in stream for answer in response.answers]


def outcomes(answered):
    return Counter(pb.Reason.Name(a.refusal.reason) if a.HasField("refusal") else "taken" for a in answered)


def records(r):
    return [pb.Record.FromString(row.record) for row in r.service.node.store.rows(TABLE)]


class Held:
    """Keeps bj1's next commit waiting while it is entered, so that a backlog builds up."""

    def __init__(self, r):
        self._committer, self._go = r.service.node.runner(TABLE)._around.committer, asyncio.Event()
        self.inbox = r.service.node.runner(TABLE)._inbox

    def __enter__(self):
        commit = self._committer.commit

        async def held(batch):
            if batch.table == TABLE:
                await self._go.wait()
            await commit(batch)

        self._committer.commit = held
        return self

    def __exit__(self, *_):
        self._go.set()


async def test_a_full_tables_bets_are_all_taken_and_go_before_neither_the_pit_nor_another_table(tmp_path):
    async with rig(tmp_path, tables={TABLE: {}, "bj2": {}}) as r:
        crowded, other = await r.open_table(), await r.open_table("bj2")
        before = (await r.state()).sequence
        with Held(r) as held:
            commands = [*(bet(crowded) for _ in range(20_000)), bet(other, "bj2")]
            betting = asyncio.ensure_future(answers(r, commands))
            await until(lambda: r.service.node.runner("bj2").table.state().seats, "the other table's bet")
            waiting = len(held.inbox)
            ruling = asyncio.ensure_future(r.rule(close={}))
            await until(lambda: len(held.inbox) > waiting)
        assert (await ruling).sequence - before <= 20_000 - waiting + 2 < 200
        assert outcomes(await betting) == {"taken": 20_001}


async def test_a_timer_fires_after_what_came_before_it_however_long_the_load_lasts(tmp_path):
    timers = QUIET_TABLE["timers"] | {"betting_ms": 600_000}
    async with rig(tmp_path, defaults={"timers": timers}, grace_ms=2_000) as r:
        round_id = await r.open_table()
        await r.bet()
        runner, heard = r.service.node.runner(TABLE), []

        def keep_in_flight(outcome=None):
            heard.append(outcome)
            if runner.table.due.kind == pb.DUE_KIND_BETS and len(heard) < 10_000:
                runner.command("studio", bet(round_id), keep_in_flight)

        before = runner.published
        for _ in range(950):
            keep_in_flight()
        runner.expire_timer()
        await r.due(pb.DUE_KIND_CARD)
        assert [record.input.HasField("timeout") for record in records(r)[before:]].index(True) == 950


async def test_a_caller_past_its_room_is_refused_while_the_dealer_and_the_pit_are_heard(
    tmp_path, monkeypatch
):
    monkeypatch.setitem(inbox.ROOM, Party.PLAYERS, 300)
    async with rig(tmp_path, security={"calls_per_second": 200}) as r:
        round_id = await r.open_table()
        with Held(r) as held:
            stream = r.call("StreamCommands", in_messages(bet(round_id) for _ in range(2_500)))
            await until(lambda: len(held.inbox) == 300)
            calling = r.call("Act", round=round_id, act=pb.ACT_CALL_SUPERVISOR)
            staff = asyncio.gather(calling, r.rule(close={}))
            await until(lambda: len(held.inbox) == 302)
        await staff
        refusals = {answer.refusal.message async for response in stream for answer in response.answers}
        assert "this caller has its limit of 300 commands waiting at table bj1" in refusals
        assert any("limit of 200 calls a second" in message for message in refusals)


async def test_a_flood_of_refusals_lets_the_event_loop_turn(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        runner, heard, seen = r.service.node.runner(TABLE), [], [0]
        for _ in range(2_000):
            runner.command("studio", bet("bj1-old-1"), heard.append)
        while seen[-1] < 2_000:
            await asyncio.sleep(0)
            seen.append(len(heard))
        assert max(after - before for before, after in itertools.pairwise(seen)) <= 100


async def test_a_caller_with_too_much_unanswered_is_slowed_on_all_its_streams_and_not_refused(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(gateway, "MAX_OUTSTANDING", 1_000)
    async with rig(tmp_path) as r:
        round_id = await r.open_table()
        allowance = r.service._gate._allowances["local"]
        with Held(r):
            streams = asyncio.gather(*(answers(r, [bet(round_id) for _ in range(1_500)]) for _ in range(2)))
            await until(lambda: allowance.outstanding >= 1_000)
            for _ in range(20):
                await r.call("GetCaller")
            assert allowance.outstanding <= 1_500
        assert [outcomes(answered) for answered in await streams] == [{"taken": 1_500}] * 2
        await until(lambda: allowance.outstanding == 0)


async def test_subscribers_that_never_read_hold_one_state_between_them(tmp_path):
    async with rig(tmp_path) as r, Remote(r.service.address, options=SMALL_WINDOW) as slow:
        round_id, runner = await r.open_table(), r.service.node.runner(TABLE)
        streams = [slow.call("WatchTables", cursors=[{"table": TABLE}], with_states=True) for _ in range(5)]
        await until(lambda: len(runner.subscribers) == 5)
        while min(len(subscriber._queue) for subscriber in runner.subscribers) < 100:
            await r.bet(round=round_id)
        queued = [getattr(item, "state", None) for each in runner.subscribers for item in each._queue]
        assert len({id(state) for state in queued if state is not None}) == 1
        updates = []
        async for batch in streams[0]:
            updates += [update.sequence for update in batch.updates]
            if batch.states and batch.states[0].sequence == runner.published:
                break
        assert updates == list(range(updates[0], runner.published + 1))


async def test_a_flooded_port_is_closed_with_a_gap_and_opened_again(tmp_path):
    with pseudo_terminal() as (shoe, device):
        os.set_blocking(shoe.fileno(), False)
        async with rig(tmp_path, defaults={"reader": {"protocol": "beetek", "port": device}}) as r:
            await r.open_table()
            await r.bet()
            await r.act("close_betting")
            runner = r.service.node.runner(TABLE)

            def flood():
                with suppress(BlockingIOError):
                    os.write(shoe.fileno(), b"[Manual Burn Cards]<Card:4S>\r\n" * 100)
                return not runner.reader_up

            await until(flood, "the port to be closed")
            await until(lambda: runner.reader_up and not runner._inbox.reads_waiting)
            await r.rule(void_round={})
            reads = [record.input.read for record in records(r) if record.input.HasField("read")]
            first_gap = [read.kind for read in reads].index(pb.READ_KIND_GAP, 4)
            assert REPORTS_IN_A_BURST // 2 < first_gap < 2 * REPORTS_IN_A_BURST
            assert reads[first_gap + 1].kind == pb.READ_KIND_GAP
            slips = [e.irregularity.code for record in records(r) for e in record.events]
            assert "reader_gap" in slips


async def test_an_agent_that_floods_is_slowed_and_loses_no_read(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "READS_IN_A_BURST", 20)
    monkeypatch.setattr(remote, "READS_PER_SECOND", 0.001)
    async with rig(tmp_path, defaults={"reader": {"agent": True}}) as r:
        feed = r.call("Feed")
        await feed.write(pb.FeedRequest(hello={"table": TABLE, "stream": "spool"}))
        for number in range(1, 41):
            await feed.write(pb.FeedRequest(reads=[{"kind": pb.READ_KIND_NOISE, "sequence": number}]))
        while (await feed.read()).stored < 19:
            pass
        assert "ruling_made" in kinds(await r.rule(halt={}))
        assert r.service.node.runner(TABLE).reader.stored == 19


@pytest.mark.parametrize(
    ("method", "messages", "reason"),
    [
        (
            "Feed",
            [
                pb.FeedRequest(hello={"table": TABLE, "stream": "spool"}),
                pb.FeedRequest(reads=[{"kind": pb.READ_KIND_CARD, "card": "zz", "sequence": 1}]),
            ],
            "BAD_REQUEST",
        ),
        (
            "StreamCommands",
            [pb.StreamCommandsRequest(commands=[{}]), pb.StreamCommandsRequest(commands=[{}] * 501)],
            "LIMIT_EXCEEDED",
        ),
    ],
)
async def test_a_stream_that_is_refused_during_its_first_answer_ends(tmp_path, method, messages, reason):
    async def read(stream):
        return [response async for response in stream]

    async with rig(tmp_path, defaults={"reader": {"agent": True}}) as r:
        for _ in range(30):
            assert reason_of(await refused(read(r.call(method, iter(messages), timeout=20)))) == reason
