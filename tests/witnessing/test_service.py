"""A running service with witnesses: honest, away, slow and lying, on one node and on several."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from cutcard import v1 as pb
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.verifier import Known, verify_bundle, verify_store
from cutcard.client import Client, Refused
from cutcard.clock import now_ms
from cutcard.config.service import ConfigError
from cutcard.journal.opening import open_store
from cutcard.journal.store import LogEntry
from cutcard.journal.tlog.notes import Checkpoint, sign_checkpoint
from cutcard.journal.witnessing import writer
from cutcard.journal.witnessing.entries import origin_of
from cutcard.runtime.witnessing import protocol, publisher
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.cli.in_process import run_here
from tests.rig import free_port, make_config, refused, rig, until
from tests.witnessing.parts import HOUR, Pen, Studio, no_damage

PEN = Pen()


def sending_to(**witnesses):
    return {
        "witness_ms": 50,
        "witnesses": {n: {"url": url, "key": str(key)} for n, (url, key) in witnesses.items()},
    }


def introduce(r, witness):
    node = r.service.node
    witness.follow(origin := origin_of(node.store.info.id, node.store.info.lineage), node.signer.verifier_key)
    return Known(demand=Demand((witness.key,), frozenset([origin]), HOUR, now_ms()))


def requests(r, witness, result):
    return r.service.node.registry.get_sample_value(
        "cutcard_witness_requests_total", {"witness": witness, "result": result}
    )


async def caught_up(r, witness):
    store = r.service.node.store
    await until(
        lambda: (
            not store.log.tables_ahead(store.info.lineage)
            and store.log.cosigned_to(str(witness.key)) == store.log.last().place
        )
    )


async def test_rounds_are_cosigned_and_proved(tmp_path, location, witness):
    config = {"data": location, "signing_key": "signing.key", **sending_to(lab=(witness.url, witness.key))}
    async with rig(tmp_path, **config) as r, Client(r.service.address) as client:
        await until(lambda: requests(r, "lab", "refused"))
        await r.open_table()
        result = await r.play_round(r.reader)
        await r.call("ChangeShoe")
        with pytest.raises(Refused) as refusal:
            await client.proof(result.round, witnesses=[str(witness.key)])
        assert refusal.value.reason == pb.REASON_NOT_COSIGNED
        assert (
            "not a key" in (await refused(r.call("GetProof", round=result.round, witnesses=["x"]))).details()
        )

        known = introduce(r, witness)
        await caught_up(r, witness)
        (bundle := tmp_path / "round.jsonl").write_bytes(
            (await client.proof(result.round, witnesses=[str(witness.key)])).bundle
        )
        assert verify_bundle(bundle, known).ok
        stamp = "cutcard_witness_cosigned_timestamp_seconds{witness=lab}"
        assert result.ended_ms <= (await r.metrics())[stamp] * 1000 + 1
        await r.play_round(r.reader)
    (table,) = (verdict := verify_store(location, known)).tables
    assert verdict.ok
    assert (table.rounds, table.cosigned_to) == (2, table.signed_to)


async def test_the_command_checks_the_consistency_proofs_of_both_kinds_of_log(tmp_path, witness):
    kept = tmp_path / "kept.txt"

    async def check(text, *options):
        kept.write_text(text)
        return await asyncio.to_thread(
            run_here, "audit", "consistency", kept, "--server", r.service.address, *options
        )

    async with rig(tmp_path, **sending_to(lab=(witness.url, witness.key))) as r:
        signer, (origin,) = r.service.node.signer, introduce(r, witness).demand.origins
        await caught_up(r, witness)
        old = witness.latest(origin) + (await r.call("GetConsistencyProof")).checkpoint
        await r.open_table()
        await r.play_round(r.reader)
        await caught_up(r, witness)
        grown = await check(old, "--studio-key", signer.verifier_key, "--witness", witness.key)
        assert grown.returncode == 0
        assert grown.stdout == witness.latest(origin) + (await r.call("GetConsistencyProof")).checkpoint
        assert "pen.example.org has not cosigned" in (await check(old, "--witness", PEN.key)).stderr
        for log in (origin, f"{origin}/bj1"):
            for size, problem in ((1, "it was rewritten"), (10**18, "is less than")):
                failed = await check(sign_checkpoint(signer, log, size, bytes(32)), "--json")
                assert (failed.returncode, problem in json.loads(failed.stdout)["logs"][0]["problem"]) == (
                    1,
                    True,
                )
        first = await r.call("GetConsistencyProof", table="", old_size=1, new_size=1)
        assert (Checkpoint.parse(first.checkpoint).size, list(first.hashes)) == (1, [])
        for table, size in (("", 2**64 - 1), ("bj1", 2)):
            error = await refused(r.call("GetConsistencyProof", table=table, new_size=size))
            assert "no signed checkpoint of size" in error.details()


async def hang(note):
    await asyncio.Event().wait()


def answer(status, text):
    async def reply(note):
        return web.Response(
            status=status, text=text(note) if callable(text) else text, headers={"Location": "/"}
        )

    return reply


def of_a_longer_note(note):
    """After the note, this answer reads as a larger one that is truly cosigned."""
    return "\n" + PEN.line(f"{note}\n", now_ms())


@asynccontextmanager
async def witness_that(reply):
    async def handle(request):
        return await reply((await request.text()).partition("\n\n")[2])

    async with RawTestServer(handle, host="127.0.0.1") as server:
        server.url, server.key = str(server.make_url("")), PEN.key
        yield server


async def test_no_answer_but_a_true_cosignature_is_kept(tmp_path, monkeypatch):
    studio = Studio(tmp_path / "data")
    others = "".join(f"— other{n} {'A' * 6800}\n" for n in range(14))
    for reply, result in (
        (answer(200, ""), "bad_answer"),
        (answer(200, "<html>\0"), "bad_answer"),
        (answer(200, "x" * 10**6), "bad_answer"),
        (answer(200, lambda note: Pen().line(note, now_ms())), "bad_answer"),
        (answer(200, lambda note: PEN.line(f"x{note}", now_ms())), "bad_answer"),
        (answer(200, lambda note: PEN.line(note, now_ms() + HOUR)), "bad_answer"),
        (answer(200, lambda note: PEN.line(note, 1000 * 2**63)), "bad_answer"),
        (answer(200, of_a_longer_note), "bad_answer"),
        (answer(409, "-1\n"), "bad_answer"),
        (answer(409, "1\n"), "inconsistent"),
        (answer(409, f"{2**63}\n"), "inconsistent"),
        (answer(307, ""), "refused"),
        (answer(500, "oops"), "refused"),
        (answer(200, lambda note: others + PEN.line(note, now_ms())), "cosigned"),
    ):
        async with witness_that(reply) as server:
            assert await studio.publish(server) == [result]
        with studio.read() as store:
            kept = [line.count("\n") for _, line in store.log.cosignatures(str(PEN.key), 1, 9)]
        assert kept == [1] * (result == "cosigned")
    studio.play()
    monkeypatch.setattr(protocol, "TIMEOUT_S", 0.05)
    async with witness_that(hang) as server:
        assert await studio.publish(server) == ["unreachable"]


async def test_witnesses_that_hang_lie_or_are_down_hold_up_no_card_no_other_witness_and_no_stop(
    tmp_path, witness, monkeypatch
):
    monkeypatch.setattr(protocol, "TIMEOUT_S", 3600)
    monkeypatch.setattr(publisher, "_LAST_TURN_S", 0.05)
    async with witness_that(hang) as slow, witness_that(answer(200, "no")) as liar:
        config = sending_to(
            down=(f"http://127.0.0.1:{free_port()}", Pen().key),
            slow=(slow.url, Pen().key),
            liar=(liar.url, Pen().key),
            true=(witness.url, witness.key),
        )
        async with rig(tmp_path, **config) as r:
            introduce(r, witness)
            await r.open_table()
            await r.play_round(r.reader)
            await caught_up(r, witness)
            await until(lambda: requests(r, "down", "unreachable") and requests(r, "liar", "bad_answer"))
            assert r.service.node.store.log.witnesses() == [str(witness.key)]
            assert (await r.metrics())["cutcard_witness_cosigned_timestamp_seconds{witness=slow}"] == 0


async def test_two_nodes_keep_one_log_and_either_carries_on(tmp_path, database, witness, monkeypatch):
    monkeypatch.setattr(writer, "HEARTBEAT_MS", 0)

    def node(name):
        config = sending_to(lab=(witness.url, witness.key)) | {"tables": {"bj1": {"node": "south"}}}
        return rig(tmp_path, data=database, signing_key="signing.key", node={"name": name}, **config)

    async with AsyncExitStack() as first, AsyncExitStack() as second:
        north = await first.enter_async_context(node("north"))
        south = await second.enter_async_context(node("south"))
        known = introduce(north, witness)
        await south.open_table()
        await south.play_round(south.reader)
        await until(lambda: requests(north, "lab", "cosigned") + requests(south, "lab", "cosigned") > 2)
        await first.aclose()
        before = requests(south, "lab", "cosigned")
        await south.play_round(south.reader)
        await until(lambda: requests(south, "lab", "cosigned") > before)
    (table,) = (verdict := verify_store(database, known)).tables
    assert verdict.ok
    assert (table.rounds, table.cosigned_to) == (2, table.signed_to)


def test_writers_that_race_cannot_fork_the_log(tmp_path, database, monkeypatch):
    monkeypatch.setattr(writer, "HEARTBEAT_MS", 0)
    monkeypatch.setattr(writer, "_ENTRIES_PER_WRITE", 2)
    with open_history(database, tmp_path / "signing.key") as (store, signer), ExitStack() as stack:
        for number in range(5):
            Scribe(store, signer, f"t{number}", Play(careless=True)).commit()
        stores = [stack.enter_context(closing(open_store(database, write=True))) for _ in range(3)]

        def write(number):
            return [writer.extend(stores[number], signer, 3 * turn + number, no_damage) for turn in range(10)]

        with ThreadPoolExecutor(3) as pool:
            written = [entry for some in pool.map(write, range(3)) for entry in some if entry]
        assert [store.log.entry(entry.place) for entry in written] == written
        last = store.log.last()
        assert not store.log.append([LogEntry(last.place + n, last.lineage, 99) for n in (0, 1)])
        assert store.log.last() == last
        assert store.log.tables_ahead(store.info.lineage) == []
    assert verify_store(database, Known()).ok


def test_a_damaged_table_is_left_out_and_the_others_go_on(tmp_path):
    studio, damaged = Studio(tmp_path / "data"), []
    studio.play("t1")
    studio.play("t2")
    studio.sql("UPDATE records SET checkpoint = 'x' WHERE tbl = 't1' AND checkpoint <> ''")
    with studio.open() as (store, signer):
        last = writer.extend(store, signer, 0, lambda table, _: damaged.append(table))
    assert (damaged, last.place, last.table) == (["t1"], 1, "t2")


@pytest.mark.parametrize(
    ("witnesses", "problem"),
    [
        ({"a": {"url": "https://w.example.org"}}, "witnesses.a.key is missing"),
        ({"a": {"key": str(PEN.key)}}, "witnesses.a.url must be an HTTP address"),
        ({"a": {"key": str(PEN.key), "url": "https://me:secret@w.example.org"}}, "no password"),
        ({"a": {"key": str(PEN.key), "url": "http://w.example.org:x"}}, "must be an HTTP address"),
        (
            {"a": {"key": f"x{PEN.key}", "url": "https://w.example.org"}},
            "witnesses.a.key: the key is mistyped",
        ),
        ({name: {"key": str(PEN.key), "url": "https://w.example.org"} for name in "ab"}, "the witness a too"),
        ({"a b": {}}, "is not a name"),
        (["https://w.example.org"], "must be a section"),
    ],
)
def test_a_wrong_witness_in_the_config_is_named(tmp_path, witnesses, problem):
    with pytest.raises(ConfigError, match=problem):
        make_config(tmp_path, witnesses=witnesses)
