"""A service and its sealing key: starts, rotation, a lost key, and a second node."""

from contextlib import closing

import pytest
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup import copies
from cutcard.errors import CutcardError
from cutcard.journal import sealing_setup
from cutcard.journal.opening import open_store
from cutcard.journal.sealing_key import MAX_KEYS, SealingKeys, read_keys
from cutcard.journal.store import Sealed
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import open_round
from tests.rig import TABLE, make_config, rig

HEX = "0123456789abcdef" * 4


@pytest.fixture
def key(tmp_path):
    return tmp_path / "sealing.key"


@pytest.fixture
def serve(location, tmp_path):
    return lambda **config: rig(tmp_path, data=location, signing_key="signing.key", **config)


async def refusal(starting):
    with pytest.raises(CutcardError) as refused:
        async with starting:
            pass
    return str(refused.value)


async def test_a_shoe_outlasts_a_rotation_and_only_the_right_key_starts(serve, location, key, tmp_path):
    async with serve(sealing_key=key.name) as studio:
        await studio.open_table()
        result = await studio.play_round(studio.reader)
        assert (await studio.call("GetRound", round=result.round)).check.verified
        # A report starts a process, so once is enough.
        assert "://" in location or (await studio.call("GetReport")).rounds == 1
    sealing_setup.create(tmp_path / "other.key")
    assert "other.key is the wrong sealing key" in await refusal(serve(sealing_key="other.key"))
    assert "has sealed records of bj1: name their key" in await refusal(serve())
    assert "put a copy there" in await refusal(serve(sealing_key="missing.key"))
    assert not (tmp_path / "missing.key").exists()

    old = key.read_text()
    sealing_setup.rotate(key)
    (tmp_path / "pruned.key").write_text(key.read_text().splitlines()[0])
    assert "wrong sealing key" in await refusal(serve(sealing_key="pruned.key"))
    async with serve(sealing_key=key.name) as studio:
        assert (await studio.state()).shoe.drawn == 4
        await studio.rule(close={})
    (tmp_path / "old.key").write_text(old)
    assert "wrong sealing key" in await refusal(serve(sealing_key="old.key"))
    async with serve(sealing_key="pruned.key"):
        pass
    verdict = verify_store(location, Known())
    assert verdict.ok and verdict.tables[0].rounds == 1


async def test_a_store_that_had_no_key_warns_and_takes_one_in_mid_shoe(tmp_path):
    live = {"simulated": False, "defaults": {"reader": {"agent": True}}}
    for config, warns in (({}, True), ({"sealing_key": "sealing.key"}, False)):
        with capture_logs() as logs:
            async with rig(tmp_path, **live, **config):
                pass
        assert any("set `sealing_key`" in line["event"] for line in logs) == warns
    async with rig(tmp_path, data="played") as studio:
        await studio.open_table()
        await studio.play_round(studio.reader)
        last = (await studio.state()).sequence
    async with rig(tmp_path, data="played", sealing_key="sealing.key"):
        with closing(open_store(str(tmp_path / "played"))) as store:
            assert last < store.sealed_from(TABLE) <= store.head(TABLE)


def test_a_node_that_started_before_a_rotation_takes_over_from_one_that_started_after(
    database, key, tmp_path
):
    sealing_setup.create(key)
    with open_history(database, tmp_path / "signing.key", key) as (earlier, signer):
        sealing_setup.rotate(key)
        with open_history(database, tmp_path / "signing.key", key) as (later, _):
            assert later.sealing.fingerprint != earlier.sealing.fingerprint
            open_round(scribe := Scribe(later, signer, "t1", Play(players=("p",))), "Ts 9d Kh 8c")
            scribe.commit()
        scribe = Scribe(earlier, signer, "t1", Play(players=("p",)))
        assert scribe.table.state().shoe.drawn == 5
        scribe.rule(pb.Ruling(halt={}))
        scribe.rule(pb.Ruling(void_round={}))
        scribe.change_shoe()
        scribe.commit()
        assert earlier.sealed_from("t1") is None
    assert verify_store(database, Known()).ok


async def test_a_lost_key_costs_the_shoe_in_use(tmp_path, key):
    data, saved = str(tmp_path / "data"), str(tmp_path / "saved")
    async with rig(tmp_path, sealing_key=key.name) as studio:
        await studio.open_table()
        kept = await studio.play_round(studio.reader)
        await studio.call("ChangeShoe")
        lost = await studio.play_round(studio.reader)
    copies.salvage(data, str(tmp_path / "whole"), sealing_key=key)
    with closing(open_store(str(tmp_path / "whole"), sealing_key=key)) as store:
        assert store.row(TABLE, store.round(lost.round).last_sequence).has_snapshot
    key.unlink()
    with pytest.raises(CutcardError, match="salvage --sealing-key-lost"):
        sealing_setup.replace_lost(data, key)
    with pytest.raises(Sealed, match="give --sealing-key"):
        copies.salvage(data, saved)
    assert any(
        "its log now ends" in note for note in copies.salvage(data, saved, sealing_key_lost=True).notes
    )
    sealing_setup.replace_lost(saved, key)
    async with rig(tmp_path, data=saved, sealing_key=key.name) as studio:
        assert (await studio.call("GetRound", round=kept.round)).check.verified
        assert studio.service.node.store.round(lost.round) is None


@pytest.mark.parametrize("step", ["os.fsync", "os.replace"])
def test_a_rotation_that_is_cut_short_leaves_the_file_as_it_was(key, monkeypatch, step):
    sealing_setup.create(key)
    before = key.read_bytes()

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(step, killed)
        sealing_setup.rotate(key)
    assert key.read_bytes() == before
    sealing_setup.rotate(key)
    assert key.read_bytes().endswith(before) and len(read_keys(key)) == 2
    assert key.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "saved",
    [HEX.encode(), f"\ufeff# ours\r\n\r\n {HEX.upper()} \r\n".encode(), f"{HEX}\r\n".encode("utf-16")],
)
def test_a_key_reads_as_people_save_it(key, saved):
    key.write_bytes(saved)
    assert read_keys(key) == [bytes.fromhex(HEX)]


@pytest.mark.parametrize(
    ("saved", "problem"),
    [
        ("", "it is empty"),
        (HEX[:-1], "line 1 should be 64 hex digits"),
        (f"{HEX}\n{HEX[:-1]}g", "line 2 should be 64 hex digits"),
        (f"{HEX}\n" * (MAX_KEYS + 1), "limit of 1,000 keys"),
        ("0" * (2 << 20), "larger than the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_key_file_is_refused_and_not_quoted(key, saved, problem):
    key.write_text(saved)
    with pytest.raises(CutcardError, match=problem) as refused:
        SealingKeys(key)
    assert HEX[:20] not in str(refused.value).replace(str(key), "")


def test_the_key_may_not_lie_in_the_data_directory(tmp_path):
    with pytest.raises(CutcardError, match="is in the data directory"):
        make_config(tmp_path, sealing_key="data/../data/sealing.key").check()
