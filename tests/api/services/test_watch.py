"""Subscriptions and the command stream."""

import asyncio
import random

from cutcard import v1 as pb
from cutcard.api import subscription
from tests.rig import TABLE, Remote, make_config, reason_of, refused, rig, until

THREE = {TABLE: {}, "bj2": {}, "bj3": {}}
# Or the client would buffer megabytes on the stalled reader's behalf.
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0)]


def churn(table, count, start=0):
    """Commands that each make one record."""
    for number in range(start, start + count):
        kind = "leave_seat" if number % 2 else "take_seat"
        yield pb.Command(
            **{kind: {"table": table, "request_id": f"c{number}", "seat": 1, "player": "p" * 60}}
        )


async def send(r, commands):
    commands = list(commands)
    batches = [
        pb.StreamCommandsRequest(commands=commands[at : at + 500]) for at in range(0, len(commands), 500)
    ]
    answers = []
    for batch in batches:
        answers += [answer async for got in r.call("StreamCommands", iter([batch])) for answer in got.answers]
    return answers


async def test_one_stream_carries_many_tables_commands_in_order(tmp_path):
    async with rig(tmp_path, tables=THREE) as r:
        mixed = [
            command for trio in zip(*(churn(table, 100) for table in THREE), strict=True) for command in trio
        ]
        answers = await send(r, [pb.Command(), *churn("none", 1), *mixed])
        assert [a.refusal.reason for a in answers[:2]] == [pb.REASON_BAD_REQUEST, pb.REASON_UNKNOWN_TABLE]
        for table in THREE:
            sequences = {a.request_id: a.update.sequence for a in answers if a.table == table}
            assert sequences == {f"c{number}": number + 2 for number in range(100)}


async def test_a_stream_resumes_from_anywhere_with_no_gap_and_no_repeat(tmp_path):
    async with rig(tmp_path) as r:
        await send(r, churn(TABLE, 600))
        rng = random.Random(1)

        async def follow(after):
            stream = r.call("WatchTable", after_sequence=after)
            seen = [(await stream.read()).update.sequence for _ in range(901 - after)]
            assert seen == list(range(after + 1, 902))

        async def keep_writing():
            for start in range(600, 900, 10):
                await send(r, churn(TABLE, 10, start))

        await asyncio.gather(keep_writing(), *map(follow, [0, 601, *rng.sample(range(600), 2)]))
        beyond = await refused(r.call("WatchTable", after_sequence=902).read())
        assert (reason_of(beyond), beyond.code().name) == ("UNKNOWN_SEQUENCE", "OUT_OF_RANGE")


async def test_many_tables_come_in_batches_whose_states_include_their_updates(tmp_path):
    async with rig(tmp_path, tables=THREE) as r:
        cursors = [
            {"table": TABLE},
            {"table": "bj2", "after_sequence": 0},
            {"table": "bj3", "after_sequence": 1},
        ]
        stream = r.call("WatchTables", cursors=cursors, with_states=True)
        updated, stated, batches = {"bj2": 0, "bj3": 1}, {}, 0

        async def read_until(sequence):
            nonlocal batches
            while stated != dict.fromkeys(THREE, sequence):
                batch, batches = await stream.read(), batches + 1
                for update in batch.updates:
                    assert update.sequence == updated[update.table] + 1
                    assert update.time_ms
                    updated[update.table] += 1
                for state in batch.states:
                    assert state.sequence == updated.setdefault(state.table, state.sequence)
                    stated[state.table] = state.sequence

        await read_until(1)
        await send(r, [command for table in THREE for command in churn(table, 150)])
        await read_until(151)
        assert batches < 100
        r.reader.unplug()
        while all(state.reader_up for state in (await stream.read()).states):
            pass
        assert (await r.metrics())["cutcard_reader_up{table=bj1}"] == 0


async def test_a_subscriber_that_stops_reading_slows_nobody_and_resumes_with_no_gap(tmp_path, monkeypatch):
    monkeypatch.setattr(subscription, "MAX_BACKLOG", 600)
    async with (
        rig(tmp_path, security={"calls_per_second": 10**6}) as r,
        Remote(r.service.address, options=SMALL_WINDOW) as slow,
    ):
        runner = r.service.node.runner(TABLE)
        stalled = slow.call("WatchTables", cursors=[{"table": TABLE, "after_sequence": 1}])
        await until(lambda: runner.subscribers)
        written = 0
        while runner.subscribers:
            assert all(answer.HasField("update") for answer in await send(r, churn(TABLE, 500, written)))
            written += 500
        seen = []

        async def read(stream):
            async for batch in stream:
                seen.extend(update.sequence for update in batch.updates)
                if seen[-1] == written + 1:
                    return

        cut_off = await refused(read(stalled))
        assert reason_of(cut_off) == "SLOW_SUBSCRIBER"
        assert cut_off.details().endswith(f"resume after sequence {seen[-1]}")
        await read(slow.call("WatchTables", cursors=[{"table": TABLE, "after_sequence": seen[-1]}]))
        assert seen == list(range(2, written + 2))


async def test_a_subscriber_that_leaves_is_forgotten(tmp_path):
    async with rig(tmp_path) as r:
        stream = r.call("WatchTable")
        await stream.read()
        assert (await r.metrics())["cutcard_grpc_streams"] == 1
        stream.cancel()
        await until(lambda: not r.service.node.runner(TABLE).subscribers)
        assert (await r.metrics())["cutcard_grpc_streams"] == 0


async def test_a_removed_table_ends_only_the_streams_that_have_no_other(tmp_path):
    async with rig(tmp_path, tables=THREE) as r:
        alone = r.call("WatchTable", table="bj2")
        both = r.call("WatchTables", cursors=[{"table": t, "after_sequence": 1} for t in (TABLE, "bj2")])
        await asyncio.gather(alone.read(), both.initial_metadata())
        await r.service.reload(make_config(tmp_path), {TABLE: r.reader.address})
        assert (await alone.read()).update.events[0].status_changed.status == pb.TABLE_STATUS_CLOSED
        assert reason_of(await refused(alone.read())) == "UNKNOWN_TABLE"
        await send(r, churn(TABLE, 1))
        heard = []
        while len(heard) < 3:
            heard += [(update.table, update.sequence) for update in (await both.read()).updates]
        # The table that stays journals the reload, and then the command.
        assert sorted(heard) == [(TABLE, 2), (TABLE, 3), ("bj2", 2)]


async def test_stopping_tells_subscribers_to_come_back(tmp_path):
    async with rig(tmp_path) as r:
        remote = Remote(r.service.address)
        stream = remote.call("WatchTable")
        await stream.read()
    async with remote:
        assert reason_of(await refused(stream.read())) == "UNAVAILABLE"
