"""A spool with a sealing key."""

import sqlite3
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.agent.spool import _FORMATS, Spool
from cutcard.errors import CutcardError
from cutcard.journal import sealing_setup
from cutcard.journal.sealing_key import SealingKeys
from cutcard_drivers.port import PortSettings

TEN = pb.Read(kind=pb.READ_KIND_CARD, card="Th", raw=b"[Manual Burn Cards]<Card:10H>")


@pytest.fixture
def key(tmp_path):
    sealing_setup.create(tmp_path / "agent.key")
    return tmp_path / "agent.key"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "spool" / "t1.spool"


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir())


def test_neither_the_bytes_nor_their_length_tell_a_card(path, key):
    with closing(Spool(path, keys=SealingKeys(key))) as spool:
        for size in (0, 1, 28, 29, 127, 128, 512):
            spool.append(pb.Read(kind=pb.READ_KIND_CARD, card="4s", raw=(b"<Card:4S>" * 60)[:size]))
        assert b"Card:" not in on_disk(path)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*), count(DISTINCT length(read)) FROM reads").fetchall() == [(7, 1)]
    with closing(Spool(path, keys=SealingKeys(key))) as again:
        assert again.after(0, 10) == spool.after(0, 10)
        assert again.last_raw == (b"<Card:4S>" * 60)[:512]


def test_a_released_spool_is_sealed_when_it_gets_a_key(path, key):
    path.parent.mkdir()
    read = pb.Read(kind=TEN.kind, card=TEN.card, raw=TEN.raw, sequence=8)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(";".join((*_FORMATS[0], "PRAGMA user_version = 1", "PRAGMA journal_mode = WAL")))
        db.execute("INSERT INTO head VALUES ('agent-1', 7, ?)", [read.raw])
        db.execute("INSERT INTO reads VALUES (8, ?)", [read.SerializeToString()])
    assert b"10H" in on_disk(path)
    for _ in range(2):
        with closing(Spool(path, keys=SealingKeys(key))) as spool:
            assert (spool.stream, spool.last_raw, spool.after(0, 10)) == ("agent-1", read.raw, [read])
            assert b"Card:" not in on_disk(path)


def test_after_a_rotation_and_a_start_the_old_key_can_go(path, key):
    with closing(Spool(path, keys=SealingKeys(key))) as spool:
        spool.append(TEN)
    sealing_setup.rotate(key)
    Spool(path, keys=SealingKeys(key)).close()
    key.write_text(key.read_text().splitlines()[0])
    with closing(Spool(path, keys=SealingKeys(key))) as again:
        assert [read.card for read in again.after(0, 10)] == ["Th"]


def test_a_missing_or_wrong_key_is_refused_and_nothing_is_lost(path, key, tmp_path):
    with closing(Spool(path, keys=SealingKeys(key))) as spool:
        spool.append(TEN)
    sealing_setup.create(tmp_path / "other.key")
    with pytest.raises(CutcardError, match="is sealed: name its key with --sealing-key"):
        Spool(path)
    with pytest.raises(CutcardError, match=r"is not sealed with the key in .*other\.key"):
        Spool(path, keys=SealingKeys(tmp_path / "other.key"))
    with closing(Spool(path, keys=SealingKeys(key))) as again:
        assert [read.card for read in again.after(0, 10)] == ["Th"]


@pytest.mark.parametrize("value", ["x''", "x'00ff'", "zeroblob(600)", "'text'", "7"])
def test_a_changed_read_is_damage(path, key, value):
    with closing(Spool(path, keys=SealingKeys(key))) as spool:
        spool.append(TEN)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(f"UPDATE reads SET read = {value}")
    with pytest.raises(CutcardError, match="is damaged"):
        Spool(path, keys=SealingKeys(key))


async def test_the_key_may_not_lie_with_the_spool(key):
    with pytest.raises(CutcardError, match="keep it elsewhere"):
        Agent("t1", PortSettings("beetek", "/dev/null"), key.parent, ["127.0.0.1:1"], sealing_key=key)
