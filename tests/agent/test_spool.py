"""The spool's file."""

import sqlite3
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.agent.spool import _FORMATS, Spool
from cutcard.errors import CutcardError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "spool" / "t1.spool"


def card(name):
    return pb.Read(kind=pb.READ_KIND_CARD, card=name, raw=f"<raw {name}>".encode())


def waiting(spool):
    return [(read.sequence, read.card or pb.ReadKind.Name(read.kind)) for read in spool.after(0, 100)]


def test_reads_and_their_numbers_outlast_the_process(path):
    with closing(Spool(path)) as spool:
        for name in ("As", "2s", "3s"):
            assert spool.append(card(name))
        spool.trim(1)
    with closing(Spool(path)) as again:
        assert (again.stream, again.last_raw) == (spool.stream, b"<raw 3s>")
        assert waiting(again) == [(2, "2s"), (3, "3s")]
        assert [read.card for read in again.after(2, 1)] == ["3s"]
        again.trim(3)
    with closing(Spool(path)) as emptied:
        emptied.append(card("4s"))
        assert waiting(emptied) == [(4, "4s")]


def test_its_files_are_private_and_forget_stored_cards(path):
    with closing(Spool(path)) as spool:
        spool.append(card("As"))
        spool.append(card("2s"))
        assert {file.stat().st_mode & 0o077 for file in [path.parent, *path.parent.iterdir()]} == {0}
        spool.trim(1)
    assert b"<raw As>" not in path.read_bytes()
    assert b"<raw 2s>" in path.read_bytes()


def test_a_full_spool_ends_in_one_gap_and_noise_cannot_fill_it(path):
    with closing(Spool(path, max_reads=4)) as spool:
        assert [spool.append(pb.Read(kind=pb.READ_KIND_NOISE)) for _ in range(3)] == [True, True, False]
        assert [spool.append(card(name)) for name in ("As", "2s", "3s", "4s")] == [True, True, False, False]
        spool.trim(2)
        assert spool.append(card("5s"))
        assert waiting(spool) == [(3, "As"), (4, "2s"), (5, "READ_KIND_GAP"), (6, "5s")]


def test_it_is_locked(path):
    Spool(path).close()
    with closing(Spool(path)), pytest.raises(CutcardError, match="in use by another agent"):
        Spool(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 3", "has format 3, and this cutcard reads 2"),
        ("PRAGMA application_id = 7", "not an agent's spool"),
        ("DELETE FROM reads WHERE sequence = 1", "damaged .a read is missing"),
        ("UPDATE reads SET read = x'ff'", "damaged"),
    ],
)
def test_a_spool_that_cannot_be_trusted_is_refused(path, change, message):
    with closing(Spool(path)) as spool:
        spool.append(card("As"))
        spool.append(card("2s"))
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(change)
    with pytest.raises(CutcardError, match=message):
        Spool(path)


def test_another_kind_of_file_is_refused_and_kept(tmp_path):
    path = tmp_path / "t1.spool"
    path.write_text("notes " * 100)
    with pytest.raises(CutcardError, match="damaged"):
        Spool(path)
    assert path.read_text() == "notes " * 100


def test_a_spool_gains_a_format_and_keeps_its_reads(tmp_path, monkeypatch):
    old = Spool(path := tmp_path / "bj1.spool")
    old.append(pb.Read(kind=pb.READ_KIND_CARD, card="As"))
    old.close()
    added = [f"ALTER TABLE {table} ADD COLUMN test_note TEXT" for table in ("head", "reads")]
    with monkeypatch.context() as later:
        later.setattr("cutcard.agent.spool._FORMATS", (*_FORMATS, added))
        new = Spool(path)
        new.append(pb.Read(kind=pb.READ_KIND_CARD, card="Kd"))
        assert (new.stream, [read.card for read in new.after(0, 9)]) == (old.stream, ["As", "Kd"])
        new.close()
    with pytest.raises(CutcardError, match="upgrade it"):
        Spool(path)
