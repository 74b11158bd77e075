"""A round's recall and a player's history say what became of each transfer, against real wallets."""

import sqlite3
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.audit.export import signed_statement
from cutcard.audit.verify.verifier import Known, verify_bundle, verify_store
from cutcard.client import Client
from cutcard.wallet.protocols.calls import Operation
from tests.cli.in_process import run_here
from tests.rig import TABLE, make_config, reason_of, refused, rig, until
from tests.wallet.desk import WatchedWallet, answer, key_in
from tests.wallet.test_operators import studio

REFUSAL = "RS_ERROR_DUPLICATE_TRANSACTION"
NORTH_WINS = "Ts 9s 9d Kh 7h 8c"
OWED, TAKEN, PARKED, OUTSIDE = pb.TransferState.values()[1:]


@pytest.fixture
async def s(tmp_path):
    async with studio(tmp_path, key_in(tmp_path)) as made:
        yield made


def refusing(operation):
    async def hook(call, fields, _):
        return answer(fields, REFUSAL) if call is operation else None

    return hook


async def both_play(s, north="nw"):
    await s.bet(north)
    await s.bet("s", 2, 300)
    result = await s.finish(NORTH_WINS, north, "s")
    await s.call(north, "LeaveSeat", seat=1, player="1001")
    return result


async def told_as(r, round, states):
    """The round's recall, once its payments are in those states."""

    async def reached():
        told = await r.call("GetRound", round=round)
        return [payment.state for payment in told.payments] == states and told

    return await until(reached, f"payments {states}")


async def test_a_refused_win_is_told_by_its_own_round_and_by_no_other(s, tmp_path):
    s.north.hook = refusing(Operation.WIN)
    first = await both_play(s)
    told = await told_as(s.r, first.round, [PARKED, TAKEN])
    [win] = told.payments[0].transfers
    assert (told.payments[0].wager, win.cause) == (first.seats[0].payouts[0].wager.id, REFUSAL)
    assert [step.kind for step in told.steps].count("transfer_parked") == 1
    shown = run_here("audit", "show", first.round, "--data", tmp_path / "data").stdout
    assert "not paid, and parked for a supervisor" in shown.partition("Payouts")[2]

    s.north.hook = None
    await s.bet("nw")
    await s.r.rule(resolve_transfer={"transfer": win.transfer.id})
    await s.r.rule(void_settled={"round": first.round, "seat": 2})
    await refused(s.r.rule(void_settled={"round": first.round, "seat": 2}))
    await s.paid()
    second = await s.finish("Ts 9d Kh 8c", "nw")

    told = await told_as(s.r, first.round, [TAKEN, TAKEN])
    kinds = [step.kind for step in told.steps]
    assert (kinds.count("ruling_made"), kinds.count("round_amended"), kinds.count("round_opened")) == (
        2,
        1,
        1,
    )
    assert [len(payment.transfers) for payment in told.payments] == [1, 3]
    assert told.check.verified
    kinds = [step.kind for step in (await told_as(s.r, second.round, [TAKEN])).steps]
    assert not {"ruling_made", "round_amended", "transfer_parked", "refused"} & set(kinds)
    assert (kinds.count("transfer"), kinds.count("transfer_outcome")) == (2, 1)


async def test_a_refused_void_is_parked_and_then_settled_outside(s):
    s.north.hook = refusing(Operation.ROLLBACK)
    await s.bet("nw")
    round = (await s.r.state()).round
    await s.r.rule(halt={})
    await s.r.rule(void_round={})
    [rollback] = (await told_as(s.r, round, [PARKED])).payments[0].transfers
    await s.r.rule(resolve_transfer={"transfer": rollback.transfer.id, "settled_outside": True})
    await told_as(s.r, round, [OUTSIDE])


async def test_a_table_pinned_to_engine_1_is_judged_by_the_outbox(tmp_path):
    key = key_in(tmp_path)
    async with (
        WatchedWallet(key, opening_balance=100) as wallet,
        rig(tmp_path, wallet={"url": wallet.url, "key": str(key)}, defaults={"engine": 1}) as r,
    ):
        wallet.hook = refusing(Operation.WIN)
        await r.open_table()
        await r.call("RegisterPlayer", player="p1", wallet_token="token")
        await r.bet()
        await r.act("close_betting")
        await r.due(pb.DUE_KIND_CARD)
        await r.deal(r.reader, "Ts 9d Kh 8c")
        await r.decide("stand")
        await r.act("reveal")
        round = (await r.state()).round
        await r.act("end")
        [win] = (await told_as(r, round, [PARKED])).payments[0].transfers
        wallet.hook = None
        await r.rule(resolve_transfer={"transfer": win.transfer.id})
        await told_as(r, round, [TAKEN])


async def test_verify_finds_an_outcome_that_has_left_the_index(tmp_path):
    async with studio(tmp_path, key_in(tmp_path)) as s:
        await both_play(s)
        await s.paid()
    with closing(sqlite3.connect(tmp_path / "data/journal.db")) as database, database:
        assert database.execute("DELETE FROM outcomes").rowcount
    [fault] = verify_store(str(tmp_path / "data"), Known()).faults
    assert "lacks its outcome entry" in fault.problem


async def test_a_history_spans_the_operators_gateways_and_says_what_is_unpaid(s):
    await s.register("na")
    rounds = [(await both_play(s, gateway)).round for gateway in ("nw", "na")]
    await s.paid()
    s.north.hook = refusing(Operation.WIN)
    rounds.append((await both_play(s)).round)
    await told_as(s.r, rounds[-1], [PARKED, TAKEN])

    async with Client(s.r.service.address, s.tokens["na"]) as client:
        played = [each async for each in client.hand_history("1001", page_size=2)]
        assert [each async for each in client.hand_history("1002")] == []
        assert [each async for each in client.hand_history("1001", until_ms=played[-1].result.ended_ms)] == []
    assert [each.result.round for each in played] == rounds[::-1]
    assert [[payment.state for payment in each.payments] for each in played] == [[PARKED], [TAKEN], [TAKEN]]
    for each in played:
        [seat] = each.result.seats
        assert (each.table, seat.player, seat.net) == (TABLE, "1001", 1000)
        assert seat.payouts[0].explanation.startswith("20 beats 17 and pays 1:1")
        assert not each.payments[0].transfers[0].transfer.session

    parked = {name: (await s.call(name, "ListParkedTransfers")).transfers for name in ("nw", "s", "other")}
    assert [(each.transfer.player, each.cause) for each in parked["nw"]] == [("1001", REFUSAL)]
    assert not parked["s"] and not parked["other"]
    for fields, reason in (
        ({"player": ""}, "BAD_REQUEST"),
        ({"player": "1001", "page_token": "?"}, "BAD_REQUEST"),
        ({"player": "1001", "table": "nowhere"}, "UNKNOWN_TABLE"),
    ):
        assert reason_of(await refused(s.call("nw", "GetHandHistory", **fields))) == reason


async def test_the_parked_transfers_of_one_gateway_do_not_crowd_out_anothers(s):
    s.north.hook = refusing(Operation.WIN)
    await s.register("na")
    for gateway in ("nw", "na"):
        await told_as(s.r, (await both_play(s, gateway)).round, [PARKED, TAKEN])
    store = s.r.service.node.store
    for tables in ([], [TABLE]):
        assert [item.transfer.player for item in store.parked(tables, 1, ["s:", "na:"])] == ["na:1001"]


async def test_bets_behind_are_in_the_history_the_recall_and_the_statement(tmp_path, monkeypatch):
    monkeypatch.setattr(signed_statement, "MAX_IN_A_LINE", 1)
    async with studio(tmp_path, key_in(tmp_path)) as s:
        config = make_config(tmp_path, operators=s.operators, defaults={"rules": {"bet_behind": True}})
        await s.r.service.reload(config, {TABLE: s.r.reader.address})
        await s.register("na")
        await s.bet("s")
        for gateway in ("nw", "na"):
            await s.r.bet(1, 500, "1001", token=s.tokens[gateway], behind={})
        await s.r.act("close_betting")
        round = (await s.r.due(pb.DUE_KIND_CARD)).round
        await s.r.deal(s.r.reader, "Ts 9d Kh 8c")
        await s.r.decide("stand", "1001", token=s.tokens["s"])
        await s.r.act("reveal")
        await s.r.act("end")
        await s.r.due(pb.DUE_KIND_BETS)
        await s.r.rule(void_settled={"round": round})
        await until(lambda: s.events("round_amended"))
        await s.paid()

        [played] = (await s.call("nw", "GetHandHistory", player="1001")).rounds
        assert [(each.player, each.paid) for each in played.result.positions] == [("1001", 500)] * 2
        assert played.result.positions[0].payouts[0].explanation and not played.result.seats
        assert [(each.state, len(each.transfers)) for each in played.payments] == [(TAKEN, 3)] * 2
        auditor = s.r.service.issue("books", pb.ROLE_AUDITOR, "north")
        told = await s.r.call("GetRound", round=round, token=auditor)
        assert [each.player for each in told.result.positions] == ["na:1001", "nw:1001"]
        stated = (await s.r.call("GetStatement", token=auditor)).statement
    (file := tmp_path / "north.jsonl").write_bytes(stated)
    verdict = verify_bundle(file, Known())
    assert len(stated.splitlines()) == 4
    assert (verdict.faults, verdict.tables[0].rounds, verdict.money["EUR"].staked) == ([], 1, 1000)
