"""Each kind of damage, in a real service on both stores: what stops, what is said, and the way out."""

import asyncio
import os
import re
import shlex
from contextlib import closing
from pathlib import Path

import grpc
import pytest
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup import copies
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.journal.store import NoJournal
from cutcard.journal.tlog import checkpoint_file
from cutcard.wallet.protocols.calls import transaction_uuid
from tests.cli.in_process import run_here
from tests.journal.desk import tamper
from tests.rig import TABLE, reason_of, refused, rig, until
from tests.runtime.damage.scene import (
    as_if_killed,
    blob,
    damage_of,
    deal_to_twenty,
    finish,
    having,
    overwrite,
    play,
    readiness,
    rewrite,
    stored,
)
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer, key_in

DOCS = Path(__file__).parents[3] / "docs"
OUTSIDE = {"signing_key": "signing.key", "checkpoint_file": "checkpoints.txt"}


@pytest.fixture
def config(location):
    return {"data": location, **OUTSIDE}


async def salvage(old, new, *flags):
    """By the command in the manual."""
    [line] = re.findall(r"(?m)^cutcard (audit salvage .*)", (DOCS / "damage.md").read_text())
    places = {"/var/lib/cutcard": old, "/var/lib/cutcard-new": new}
    done = await asyncio.to_thread(run_here, *(places.get(word, word) for word in shlex.split(line)), *flags)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


async def leave_in_mid_round(tmp_path, config):
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        await play(r)
        await play(r)
        await deal_to_twenty(r)


def change_the_hole_card(location, **options):
    record = stored(location, lambda record: record.input.read.card == "8s")
    record.input.read.card = "9s"
    rewrite(location, record, **options)
    return record.input.sequence


def change_the_snapshot(location, **options):
    record = stored(location, lambda record: record.HasField("snapshot"))
    record.snapshot.shoe.drawn ^= 1
    rewrite(location, record, **options)
    return record.input.sequence


def change_the_snapshot_and_its_hash(location):
    return change_the_snapshot(location, and_hash=True)


def garble(location):
    sequence = stored(location, having("betting_closed")).input.sequence
    overwrite(location, sequence, b"\xff\xff\xff")
    return sequence


def remove(location):
    sequence = stored(location, having("betting_closed")).input.sequence
    tamper(location, f"DELETE FROM records WHERE tbl = '{TABLE}' AND sequence = {sequence}")
    return sequence


def change_the_time(location):
    sequence = stored(location, lambda _: True).input.sequence
    tamper(location, f"UPDATE records SET time_ms = 2 * time_ms WHERE sequence = {sequence}")
    return sequence


@pytest.mark.parametrize(
    "spoil",
    [
        change_the_hole_card,
        change_the_snapshot,
        change_the_snapshot_and_its_hash,
        garble,
        remove,
        change_the_time,
    ],
)
async def test_a_damaged_table_stops_and_plays_again_once_salvaged(tmp_path, location, config, spoil):
    await leave_in_mid_round(tmp_path, config)
    sequence = spoil(location)
    async with rig(tmp_path, **config) as r:
        assert re.search(rf"record {sequence}\b.*`cutcard audit salvage`", await damage_of(r))
    await salvage(location, new := str(tmp_path / "new"))
    async with rig(tmp_path, **config | {"data": new}) as r:
        # A change that the hashes hide could be anywhere in its round, so all of the round is left behind.
        assert (await r.state()).halt.code == (
            "" if spoil is change_the_snapshot_and_its_hash else "restored"
        )
    assert stored(new, having("table_started")).events[0].table_started.restored
    assert not verify_store(new, Known()).faults


async def test_damage_is_told_everywhere_once_and_the_other_table_plays_on(tmp_path, location, config):
    await leave_in_mid_round(tmp_path, config)
    sequence = change_the_hole_card(location)
    with capture_logs() as logs:
        async with rig(tmp_path, tables={TABLE: {}, "bj2": {}}, **config) as r:
            told, host = await damage_of(r), r.service.node.hosted.hosts[TABLE]
            assert f"record {sequence} of table 'bj1' does not match its hash" in told
            await r.open_table("bj2")
            assert (await r.play_round(r.readers["bj2"], "bj2")).seats[0].net == 1000

            error = await refused(r.call("SignIn", dealer="dealer-2"))
            assert (error.code(), told in error.details()) == (grpc.StatusCode.UNAVAILABLE, True)
            status, text = await asyncio.to_thread(readiness, r.service.metrics_address)
            assert (status, told in text) == (200, True)
            metrics = await r.metrics()
            assert metrics["cutcard_table_damaged{table=bj1}"] == 1
            assert metrics["cutcard_table_faults_total"] == 0
            listed = await asyncio.to_thread(run_here, "table", "list", "--server", r.service.address)
            assert "DAMAGED" in listed.stdout
            assert told in " ".join(listed.stdout.split())
            assert not host.task.done()
    assert [log["damage"] for log in logs if "damage" in log] == [told]
    assert stored(location, lambda _: True).input.sequence == sequence


async def test_one_node_of_a_cluster_holds_a_damaged_table_and_each_names_it(tmp_path, database):
    await leave_in_mid_round(tmp_path, config := {"data": database, **OUTSIDE})
    garble(database)
    async with rig(tmp_path, node={"name": "north"}, **config) as north:
        told = await until(lambda: damage_of(north))
        async with rig(tmp_path, node={"name": "south"}, **config) as south:
            assert await until(lambda: damage_of(south)) == told
            assert told in (await refused(south.state())).details()
            assert not south.service.node.hosted.hosts


async def test_a_node_with_no_sound_table_is_not_ready_and_a_removed_table_stops_no_other(tmp_path):
    await leave_in_mid_round(tmp_path, {})
    garble(str(tmp_path / "data"))
    async with rig(tmp_path) as r:
        assert (await asyncio.to_thread(readiness, r.service.metrics_address))[0] == 503
    async with rig(tmp_path, tables={"bj2": {}}) as r:
        await r.open_table("bj2")
        assert "is damaged" in await damage_of(r)


async def test_a_cut_write_ahead_log_stops_the_table_until_the_loss_is_accepted(tmp_path, monkeypatch):
    async with rig(tmp_path) as r:
        await r.open_table()
        played = [(await play(r)).round]
        await deal_to_twenty(r)
        size = (tmp_path / "data/journal.db-wal").stat().st_size
        head = (await r.state()).sequence
        played += [(await finish(r)).round, (await play(r)).round, (await play(r)).round]
        last = (await r.state()).sequence
        as_if_killed(tmp_path / "data", tmp_path / "killed")
    os.truncate(tmp_path / "killed/journal.db-wal", size)

    # The second time, the other table's play has pushed the checkpoint out of the part that is read.
    monkeypatch.setattr(checkpoint_file, "_TAIL_BYTES", (700,))
    for _ in range(2):
        async with rig(tmp_path, data="killed", tables={TABLE: {}, "bj2": {}}) as r:
            assert f"lost records {head + 1} to {last} of table 'bj1'" in await damage_of(r)
            for _ in range(4):
                await r.rule("bj2", pause={})
                await r.rule("bj2", open={})

    said = await salvage(str(tmp_path / "killed"), new := str(tmp_path / "new"))
    async with rig(tmp_path, data="new") as r:
        assert (await r.state()).halt.code == "restored"
        await r.rule(void_round={})
    assert f"Table bj1: its log now ends at record {head}, of {last}." in said
    [lineage] = re.findall(r"--accept-loss (\S+)", said)
    checkpoints = [tmp_path / "killed/checkpoints.txt"]
    assert verify_store(new, Known((), checkpoints)).faults
    assert not verify_store(new, Known((), checkpoints, frozenset([lineage]))).faults


async def test_a_database_that_went_back_in_time_is_salvaged_into_another(tmp_path, postgres, database):
    await leave_in_mid_round(tmp_path, config := {"data": database, **OUTSIDE})
    ended = stored(database, having("round_ended")).input.sequence
    tamper(database, f"DELETE FROM records WHERE sequence >= {ended}")
    async with rig(tmp_path, **config) as r:
        assert f"lost records {ended} to {ended}" in await damage_of(r)
    new = postgres.new_database()
    await salvage(database, new)
    async with rig(tmp_path, **config | {"data": new}) as r:
        assert (await r.state()).halt.code == "restored"
    assert not verify_store(new, Known()).faults
    postgres.drop_database(new)


async def test_no_empty_journal_is_made_in_the_place_of_one_that_has_gone(tmp_path, location, config):
    async with rig(tmp_path, **config | {"data": "earlier"}):
        pass
    with pytest.raises(CutcardError, match=r"there is no journal.*checkpoints.txt shows that there was one"):
        async with rig(tmp_path, **config):
            pass
    with pytest.raises(NoJournal):
        open_store(location)
    (tmp_path / "checkpoints.txt").rename(tmp_path / "kept.txt")
    async with rig(tmp_path, **config):
        pass
    assert verify_store(location, Known((), [tmp_path / "kept.txt"])).faults


async def test_a_changed_payment_is_not_made_and_salvage_makes_the_right_one(tmp_path, location, config):
    async def no_wins(call, fields, request):
        return answer(fields, "RS_ERROR_UNKNOWN") if "reference_transaction_uuid" in fields else None

    async with WatchedWallet(key := key_in(tmp_path), opening_balance=100) as wallet:
        wallet.hook = no_wins
        config["wallet"] = {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}
        async with rig(tmp_path, **config) as r:
            await r.call("RegisterPlayer", player="p1", wallet_token="token")
            await r.open_table()
            await play(r)
            [item, *_] = r.service.node.store.outbox(TABLE)
            # Otherwise it would wait for the wallet before it stopped.
            r.service.node.cashier.release(TABLE)
        item.transfer.amount ^= 1 << 13
        forged = blob(location, item.transfer.SerializeToString())
        tamper(location, f"UPDATE outbox SET transfer = {forged} WHERE id = '{item.transfer.id}'")
        wallet.hook = None
        async with rig(tmp_path, **config) as r:
            assert f"record {item.sequence} of table 'bj1' did not order" in await damage_of(r)
        assert await wallet.balance("p1", "EUR") == 90_00000

        assert "is again as its record ordered" in await salvage(location, str(tmp_path / "new"))
        async with rig(tmp_path, **config | {"data": "new"}) as r:
            # As after any restore, it is held until a supervisor releases it.
            await r.rule(resolve_transfer={"transfer": item.transfer.id})
            await until(lambda: not r.service.node.store.owes("p1"))
        assert await wallet.balance("p1", "EUR") == 110_00000


@pytest.mark.parametrize("and_hash", [False, True])
async def test_a_round_that_does_not_verify_is_not_amended(tmp_path, location, config, and_hash):
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        first = await play(r)
        record = stored(location, having("round_ended"))
        second = await play(r)
        [forged] = (event.round_ended for event in record.events if event.HasField("round_ended"))
        forged.seats[0].payouts[0].amount = 99_000
        rewrite(location, record, and_hash=and_hash)

        void = pb.Ruling(supervisor="s", reason="why", void_settled={"round": first.round, "seat": 1})
        for method in ("PreviewRuling", "Rule"):
            error = await refused(r.call(method, ruling=void))
            assert (error.code(), reason_of(error)) == (grpc.StatusCode.DATA_LOSS, "DAMAGED")
            assert f"record {first.last_sequence} " in error.details()
        assert (await r.state()).sequence == second.last_sequence
        assert f"record {first.last_sequence} " in await damage_of(r)
        assert not (await r.call("GetRound", round=first.round)).check.verified
        metrics = await r.metrics()
        assert (metrics["cutcard_refusals_total{reason=damaged}"], metrics["cutcard_damage_found"]) == (2, 1)
        await play(r)


async def test_a_voided_round_does_not_come_back_when_the_index_loses_it(tmp_path, location, config):
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        round = (await play(r)).round
        voided = await r.rule(void_settled={"round": round})
        tamper(location, "DELETE FROM amendments")
        told = await r.call("GetRound", round=round)
        assert (told.result.void, told.check.verified, told.check.sequence) == (True, False, voided.sequence)
        assert reason_of(await refused(r.rule(void_settled={"round": round}))) == "DAMAGED"
    await salvage(location, str(tmp_path / "new"))
    async with rig(tmp_path, **config | {"data": "new"}) as r:
        told = await r.call("GetRound", round=round)
        assert (told.result.void, told.check.verified) == (True, True)


async def test_a_changed_index_does_not_retire_a_shoe_and_show_its_burned_cards(tmp_path, location, config):
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        await r.call("ChangeShoe")
        result = await play(r)
        tamper(location, f"UPDATE retired_shoes SET shoe = '{result.shoe}'")
        assert reason_of(await refused(r.call("GetProof", round=result.round))) == "DAMAGED"


async def test_what_reads_the_past_names_a_bad_record_and_goes_round_it(tmp_path, location, config):
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        first = await play(r)
        signed_in = await r.call("SignIn", dealer="dealer-2", request_id="once")
        second, third = await play(r), await play(r)
        for sequence in (first.last_sequence, signed_in.update.sequence):
            overwrite(location, sequence, b"\xff\xff\xff")

        found = (await r.call("SearchRounds")).rounds
        assert [each.result.round for each in found] == [third.round, second.round, first.round]
        assert [bool(each.damage) for each in found] == [False, False, True]
        assert f"record {first.last_sequence} " in await damage_of(r)
        assert not (await r.call("GetRound", round=second.round)).check.verified
        assert f"round {second.round} does not verify" in await damage_of(r)
        assert (await r.call("GetRound", round=third.round)).check.verified
        for call in (
            r.call("GetRound", round=first.round),
            r.call("SignIn", dealer="dealer-2", request_id="once"),
            r.call("WatchTable", after_sequence=0).read(),
        ):
            assert reason_of(await refused(call)) == "DAMAGED"
    listed = await asyncio.to_thread(run_here, "audit", "rounds", "--data", location)
    assert (listed.returncode, third.round in listed.stdout) == (2, True)
    assert f"record {first.last_sequence} " in listed.stderr

    # The table needs neither record, so none is left behind.
    async with rig(tmp_path, **config) as r:
        assert "is damaged" in await damage_of(r)
    said = await salvage(location, new := str(tmp_path / "new"))
    assert f"amended: {first.last_sequence}, {signed_in.update.sequence}." in said
    with closing(open_store(new)) as store:
        assert store.head(TABLE) == third.last_sequence
    for _ in range(2):
        async with rig(tmp_path, **config | {"data": new}) as r:
            assert (await r.state()).sequence > third.last_sequence


async def test_a_journal_that_keeps_a_damaged_record_is_reconciled_around_it(tmp_path):
    key = key_in(tmp_path)
    async with (
        WatchedWallet(key, opening_balance=100) as wallet,
        rig(tmp_path, wallet={"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}) as r,
    ):
        await r.call("RegisterPlayer", player="p1", wallet_token="token")
        await r.open_table()
        first, second = await play(r), await play(r)
    overwrite(str(tmp_path / "data"), first.last_sequence, b"\xff")
    await salvage(str(tmp_path / "data"), new := str(tmp_path / "new"))
    wagers = [each.seats[0].payouts[0].wager.id for each in (first, second)]
    rows = [
        f"{transaction_uuid(wager + ending)},{kind},EUR,{amount}\n"
        for wager in wagers
        for ending, kind, amount in (("", "bet", 1000000), ("-win0", "win", 2000000))
    ]
    (statement := tmp_path / "statement.csv").write_text(
        "transaction_uuid,kind,currency,amount\n" + "".join(rows)
    )
    done = await asyncio.to_thread(run_here, "audit", "reconcile", str(statement), "--data", new)
    said = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert "3 transfers in the journal, 4 rows in the statement: 1 difference." in said
    assert f"left out 1 damaged record, starting with record {first.last_sequence}." in said


async def test_salvage_takes_a_damaged_record_from_a_backup_and_keeps_the_later_rounds(
    tmp_path, location, config
):
    async with rig(tmp_path, **config) as r:
        await r.open_table()
        first = await play(r)
        await asyncio.to_thread(copies.backup, location, backup := str(tmp_path / "backup"))
        second, _, last = [await play(r) for _ in range(3)]
    for each in (first, second):
        overwrite(location, each.last_sequence, b"\xff")
    said = await salvage(location, new := str(tmp_path / "new"), "--backup", backup)
    assert f"from the backup: {first.last_sequence}." in said
    assert f"cannot be amended: {second.last_sequence}." in said
    async with rig(tmp_path, **config | {"data": new}) as r:
        for each in (first, last):
            assert (await r.call("GetRound", round=each.round)).check.verified
        await r.rule(void_settled={"round": first.round})


async def test_salvage_takes_nothing_from_a_backup_that_is_forged_or_another_stores(tmp_path):
    for name in ("other", "data"):
        async with rig(tmp_path, data=name) as r:
            await r.open_table()
            sequence = (await play(r)).last_sequence
            await play(r)
    other, data, backup, new = (str(tmp_path / name) for name in ("other", "data", "backup", "new"))
    copies.backup(data, backup)
    overwrite(backup, sequence, b"forged", and_hash=True)
    overwrite(data, sequence, b"\xff")
    with pytest.raises(CutcardError, match="of another store"):
        copies.salvage(data, new, backup=other)
    assert f"cannot be amended: {sequence}." in await salvage(data, new, "--backup", backup)
