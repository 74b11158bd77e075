"""A table behind the API: durability, retries, timers, races and faults."""

import asyncio
import threading

import pytest
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.errors import CutcardError
from cutcard.journal.store import StoreAway, StoreFailed
from cutcard.runtime.hosting import hosted_tables
from cutcard.table import Table
from tests.rig import QUIET_TABLE, TABLE, kinds, make_config, reason_of, refused, rig, until


def timers(**chosen):
    return {"timers": QUIET_TABLE["timers"] | chosen}


def records(r):
    return [pb.Record.FromString(row.record) for row in r.service.node.store.rows(TABLE)]


async def dealt(r, cards="Ts 9d 6h 8c"):
    await r.open_table()
    await r.bet()
    await r.act("close_betting")
    await r.deal(r.reader, cards)


async def test_nothing_is_answered_or_shown_before_it_is_on_disk(tmp_path, monkeypatch):
    async with rig(tmp_path) as r:
        round_id = await r.open_table()
        store, entered, release = r.service.node.store, threading.Event(), threading.Event()
        commit = store.commit

        def slow_commit(*work):
            entered.set()
            release.wait()
            return commit(*work)

        stream = r.call("WatchTable")
        before = (await stream.read()).state.sequence
        monkeypatch.setattr(store, "commit", slow_commit)
        waiting = [asyncio.ensure_future(call) for call in (r.bet(round=round_id), stream.read())]
        await until(entered.is_set)
        waiting.append(asyncio.ensure_future(r.state()))
        await r.call("GetCaller")
        assert [call.done() for call in waiting] == [False] * 3
        release.set()
        update, message, state = await asyncio.gather(*waiting)
        assert update.sequence == message.update.sequence == state.sequence == before + 1


async def test_a_retry_gets_the_first_answer_even_after_a_restart(tmp_path, location):
    config = {"data": location, "signing_key": "signing.key"}
    async with rig(tmp_path, **config) as r:
        round_id = await r.open_table()
        first, twin = await asyncio.gather(*(r.bet(round=round_id, request_id="once") for _ in range(2)))
        assert first == twin
        other = await refused(r.bet(round=round_id, request_id="once", amount=2000))
        assert (other.code().name, reason_of(other)) == ("ALREADY_EXISTS", "REQUEST_ID_REUSED")
    async with rig(tmp_path, **config) as r:
        assert await r.bet(round=round_id, request_id="once") == first
        assert sum(record.input.command.HasField("place_bet") for record in records(r)) == 1


async def test_a_request_id_belongs_to_its_caller(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        for seat, name in enumerate(("north", "south"), 1):
            await r.bet(seat, request_id="1", token=r.service.issue(name, pb.ROLE_GATEWAY))
        assert [seat.player for seat in (await r.state()).seats] == ["north:p1", "south:p1"]


async def test_a_refusal_is_journaled_within_a_rate_and_its_retry_is_refused_alike(tmp_path):
    async with rig(tmp_path) as r:
        round_id = await r.open_table()
        late = await refused(r.bet(round="bj1-old-1", request_id="late"))
        again = await refused(r.bet(round="bj1-old-1", request_id="late"))
        assert (reason_of(late), late.details()) == ("WRONG_ROUND", again.details())
        assert sum("refused" in kinds(record) for record in records(r)) == 1
        flood = await asyncio.gather(*(refused(r.bet(round=round_id, amount=1)) for _ in range(400)))
        assert {reason_of(error) for error in flood} == {"OUTSIDE_LIMITS"}
        assert 50 <= sum("refused" in kinds(record) for record in records(r)) < 400
        assert (await r.play_round(r.reader)).seats[0].net == 1000


async def test_a_caller_who_hangs_up_does_not_stop_the_command(tmp_path):
    async with rig(tmp_path, grace_ms=500) as r:
        await dealt(r)
        runner = r.service.node.runner(TABLE)
        call = r.call("Act", round=(await r.state()).round, act=pb.ACT_END)
        await until(lambda: len(runner._inbox) or runner.table.state().irregularities)
        call.cancel()
        await until(lambda: runner.table.state().irregularities)
        assert [slip.code for slip in (await r.state()).irregularities] == ["early_end"]


async def test_timers_close_the_betting_and_decide(tmp_path):
    async with rig(tmp_path, defaults=timers(betting_ms=20, decision_ms=20)) as r:
        await r.open_table()
        await r.bet()
        await r.due(pb.DUE_KIND_CARD)
        await r.deal(r.reader, "Ts 9d 6h 8c")
        await r.due(pb.DUE_KIND_REVEAL)
        metrics = await r.metrics()
        assert (
            metrics["cutcard_decision_timeouts_total"]
            == metrics["cutcard_decisions_total{choice=stand}"]
            == 1
        )


async def test_a_player_who_comes_back_is_told_the_time_left(tmp_path):
    async with rig(tmp_path, defaults=timers(decision_ms=600_000)) as r:
        await dealt(r)
        first = (await r.state()).time_left_ms
        assert 500_000 < first <= 600_000
        await until(lambda: left_under(r, first))


async def left_under(r, time_ms):
    return (await r.state()).time_left_ms < time_ms


async def test_a_faultless_dealer_whose_cards_and_acts_cross_raises_no_slip(tmp_path):
    async with rig(tmp_path, grace_ms=2000, defaults={"rules": "american"}) as r:
        round_id = await r.open_table()
        inbox = r.service.node.runner(TABLE)._inbox
        await r.bet()

        async def card_before(card, command):
            r.reader.present(card)
            await until(lambda: inbox.reads_waiting)
            await command

        async def act_before(act, card):
            call = asyncio.ensure_future(r.act(act, round=round_id))
            await until(lambda: len(inbox))
            r.reader.present(card)
            return await call

        await card_before("5s", r.act("close_betting"))
        await r.deal(r.reader, "Td") if (await r.due(pb.DUE_KIND_CARD)).due.seat == 0 else pytest.fail(
            "no up card"
        )
        await r.deal(r.reader, "4h")
        await act_before("peek", "2c")
        await card_before("Kd", r.decide("hit"))
        await r.decide("stand")
        await card_before("3c", r.act("reveal"))
        (result,) = [
            e.round_ended for e in (await act_before("end", "2d")).events if e.HasField("round_ended")
        ]
        assert (list(result.irregularities), result.dealer_hand.total, result.seats[0].net) == ([], 17, 1000)


async def test_a_card_that_nothing_makes_due_is_a_slip_with_a_log_line_and_a_metric(tmp_path):
    with capture_logs() as logs:
        async with rig(tmp_path, grace_ms=10) as r:
            await dealt(r)
            await r.deal(r.reader, "2c")
            metrics, round_id = await r.metrics(), (await r.state()).round
    assert metrics["cutcard_irregularities_total{code=early_draw}"] == 1
    (line,) = [line for line in logs if line["event"] == "irregularity"]
    assert (line["table"], line["round"], line["code"]) == (TABLE, round_id, "early_draw")


async def test_a_restart_in_mid_round_halts_and_the_halt_outlives_another(tmp_path):
    async with rig(tmp_path) as r:
        await dealt(r)
    for _ in range(2):
        async with rig(tmp_path) as r:
            assert (await r.state()).halt.code == "reader_gap"
            assert (await r.metrics())["cutcard_table_halted{table=bj1}"] == 1
    async with rig(tmp_path) as r:
        await r.rule(resume={})
        await r.decide("stand")
        assert "revealed" in kinds(await r.act("reveal"))


async def test_a_replay_that_differs_halts_the_table(tmp_path, monkeypatch):
    async with rig(tmp_path, defaults={"reader": {"agent": True}}) as r:
        await r.call("SignIn", dealer="dealer-1")
        await r.rule(pause={})
    apply = Table.apply

    def otherwise(table, given):
        if given.command.HasField("sign_in"):
            given.command.sign_in.dealer = "dealer-2"
        return apply(table, given)

    monkeypatch.setattr(Table, "apply", otherwise)
    async with rig(tmp_path, defaults={"reader": {"agent": True}}) as r:
        halt = (await r.state()).halt
        assert halt.code == "replay_mismatch"
        assert "record 2" in halt.text


async def test_start_up_replays_only_the_open_round(tmp_path, monkeypatch):
    async with rig(tmp_path) as r:
        await r.open_table()
        for _ in range(3):
            await r.play_round(r.reader)
        await r.bet()
    applied, apply = [], Table.apply
    monkeypatch.setattr(Table, "apply", lambda self, given: applied.append(given) or apply(self, given))
    async with rig(tmp_path):
        assert [given.WhichOneof("kind") for given in applied] == ["command", "start"]


async def test_a_ruling_on_a_settled_round_builds_on_the_one_before(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        result = await r.play_round(r.reader)
        await r.play_round(r.reader)
        adjust = {"round": result.round, "wager": result.seats[0].payouts[0].wager.id}
        updates = await asyncio.gather(*(r.rule(adjust=adjust | {"payout": paid}) for paid in (2500, 3000)))
        first, second = (
            next(event.round_amended for event in update.events if event.HasField("round_amended"))
            for update in sorted(updates, key=lambda update: update.sequence)
        )
        assert (first.before, second.before, second.after.revision) == (result, first.after, 2)
        preview = pb.Ruling(supervisor="supervisor-1", reason="why", void_settled={"round": result.round})
        effect = (await r.call("PreviewRuling", ruling=preview)).effect
        assert effect.moved["EUR"] == second.after.seats[0].paid - 1000
        assert reason_of(await refused(r.rule(void_settled={"round": "bj1-none-1"}))) == "NOT_FOUND"
        assert reason_of(await refused(r.rule(resolve_transfer={"transfer": "none"}))) == "NOT_FOUND"


async def test_a_table_waits_out_a_store_that_is_away_and_no_timer_runs(tmp_path, monkeypatch):
    async with rig(tmp_path, defaults=timers(decision_ms=600_000), tables={TABLE: {}, "bj2": {}}) as r:
        await dealt(r)
        node = r.service.node

        def away(*_):
            raise StoreAway("the database is away")

        with monkeypatch.context() as patch:
            patch.setattr(node.store, "commit", away)
            signing_in = asyncio.ensure_future(r.call("SignIn", table="bj2", dealer="dealer-2"))
            await until(lambda: not node.ready)
            node.expire_timer(TABLE)
            assert reason_of(await refused(r.decide("stand"))) == "UNAVAILABLE"
            assert not signing_in.done()
        await signing_in
        await until(lambda: node.ready)
        assert (await r.state()).time_left_ms > 500_000
        assert not (await r.decide("stand")).events[0].decided.timed_out


async def test_a_failed_commit_of_deliveries_alone_stops_the_service(tmp_path, monkeypatch):
    def full(*_):
        raise StoreFailed("the disk is full")

    async with rig(tmp_path) as r:
        monkeypatch.setattr(r.service.node.store, "commit", full)
        r.service.node.runner(TABLE)._around.committer.delivered("a-win")
        with pytest.raises(StoreFailed, match="the disk is full"):
            await asyncio.wait_for(r.service.failed, 10)


async def test_a_failed_commit_acknowledges_nothing_and_stops_the_service(tmp_path, monkeypatch):
    def full(*_):
        raise StoreFailed("the disk is full")

    async with rig(tmp_path) as r:
        round_id = await r.open_table()
        monkeypatch.setattr(r.service.node.store, "commit", full)
        assert reason_of(await refused(r.bet(round=round_id))) == "UNAVAILABLE"
        with pytest.raises(StoreFailed, match="the disk is full"):
            await r.service.failed
    async with rig(tmp_path) as r:
        assert not (await r.state()).seats


async def test_one_tables_fault_stops_no_other_and_its_log_names_no_card(tmp_path, monkeypatch):
    monkeypatch.setattr(hosted_tables, "_RETRY_AFTER_FAULT_S", 0)
    apply = Table.apply

    def faulty(self, given):
        if given.read.card == "7h":
            raise KeyError(given.read.card)
        return apply(self, given)

    monkeypatch.setattr(Table, "apply", faulty)
    with capture_logs() as logs:
        async with rig(tmp_path, tables={TABLE: {}, "bj2": {}}) as r:
            await dealt(r, "Ts 9d 6h")
            stream = r.call("WatchTable")
            await stream.read()
            r.reader.present("7h")
            await r.open_table("bj2")
            assert (await r.play_round(r.readers["bj2"], "bj2")).seats[0].net == 1000
            assert {"table_started", "halted"} <= set(kinds((await stream.read()).update))
    (line,) = [line for line in logs if line["log_level"] == "error"]
    assert (line["table"], line["error"], "'7h'" in str(logs)) == (TABLE, "KeyError", False)


async def test_only_tables_are_reloaded(tmp_path):
    async with rig(tmp_path) as r:
        with pytest.raises(CutcardError, match="a change to grace_ms needs a restart"):
            await r.service.reload(make_config(tmp_path, grace_ms=1, tables={"bj2": {}}))
        assert [table.table for table in (await r.call("ListTables")).tables] == [TABLE]


async def test_a_table_dropped_from_the_config_in_mid_round_stays_until_its_stakes_are_back(tmp_path):
    async with rig(tmp_path) as r:
        await dealt(r)
    async with rig(tmp_path, tables={"bj2": {}}) as r:
        assert (await r.state()).halt.code == "reader_gap"
        assert "round_ended" in kinds(await r.rule(void_round={}))
        await until(lambda: not r.service.node.knows(TABLE))
        assert "cutcard_table_halted{table=bj1}" not in await r.metrics()
    async with rig(tmp_path, tables={"bj2": {}}) as r:
        assert reason_of(await refused(r.state())) == "UNKNOWN_TABLE"
