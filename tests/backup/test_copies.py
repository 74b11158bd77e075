import dataclasses
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.accounts.store import Player, Token
from cutcard.backup import copies
from cutcard.journal.keys import key_file_path
from cutcard.journal.opening import is_postgres, open_store
from cutcard.journal.store import StoreError
from cutcard.journal.tlog.notes import Checkpoint, Origin
from tests.journal.desk import Desk, ended, parked, transfer


def furnish(desk):
    outside = pb.Event(
        ruling_made={"ruling": {"resolve_transfer": {"transfer": "w0", "settled_outside": True}}}
    )
    desk.fill("t", 45)
    desk.write("u", ended("r", ["a\\b\t\0é"]), transfer("w1"), transfer("w2"), parked("w2"), outside)
    desk.write("u", pb.Event(round_amended={"after": {"round": "r"}}), pb.Event(shoe_retired={"shoe": "s"}))
    with closing(open_accounts(desk.location)) as accounts:
        accounts.add_token(Token("id", b"\0digest", "name", "dealer", ("t",), 1))
        accounts.put_player(Player("ann", "Ann\nÅ", "user", "token"))


def everything(location):
    with closing(open_store(location)) as store, closing(open_accounts(location)) as accounts:
        assert store.was_settled_outside("w0")
        tables = {table: (list(store.rows(table)), store.outbox(table)) for table in store.tables()}
        return tables, list(store.index_entries()), store.keys(), accounts.tokens(), accounts.player("ann")


def test_a_running_journal_is_backed_up_as_of_one_moment_and_restored_as_a_new_lineage(
    desk, tmp_path, request
):
    furnish(desk)
    before, out = everything(desk.location), str(tmp_path / "backup")
    reports = []

    def play_on(done, total):
        reports.append((done, total))
        desk.write("t", ended(f"later{len(reports)}"), transfer(f"later{len(reports)}"))

    summary = copies.backup(desk.location, out, play_on)
    assert (summary.tables, summary.records, reports[-1]) == (2, 47, (47, 47))
    assert everything(out) == before
    assert (
        Path(out, "signing.key").exists() == ("was copied" in summary.notes[0]) != is_postgres(desk.location)
    )
    assert {path.stat().st_mode & 0o777 for path in Path(out).iterdir()} == {0o600}
    with pytest.raises(StoreError, match="is a backup"):
        open_store(out, write=True)
    with pytest.raises(StoreError, match="is a backup"):
        copies.copy(out, str(tmp_path / "copy"))

    new = (
        request.getfixturevalue("postgres").new_database()
        if desk.store.info.shared
        else str(tmp_path / "new")
    )
    info = copies.restore(out, new).info
    assert everything(new) == before
    assert info.lineage != desk.store.info.lineage
    with Desk(new, tmp_path) as restored:
        assert restored.store.info == info == dataclasses.replace(desk.store.info, lineage=info.lineage)
        note = restored.write("t", ended("next")).checkpoint
    checkpoint = Checkpoint.parse(note)
    assert (Origin.parse(checkpoint.origin).lineage, checkpoint.size) == (info.lineage, 46)
    assert desk.signer.verifier.signed(note)


def test_a_stopped_journal_moves_to_postgres_and_carries_on(location, postgres, tmp_path):
    url = postgres.new_database()
    with Desk(location, tmp_path, simulated=True) as old:
        furnish(old)
        with pytest.raises(StoreError, match="in use by"):
            copies.copy(location, url)
        if old.store.leases:
            old.store.leases.leave(old.member.incarnation)
    summary = copies.copy(location, url)
    assert everything(url) == everything(location)
    assert "`signing_key`" in summary.notes[0]
    if old.key_path is None:
        shutil.copy(key_file_path(location, None), tmp_path / "shared.key")
    with Desk(url, tmp_path) as new:
        assert new.store.info == dataclasses.replace(old.store.info, shared=True)
        assert new.write("t").sequence == 46


def test_an_interrupted_transfer_leaves_no_store_and_a_finished_one_is_not_overwritten(location, tmp_path):
    source = str(tmp_path / "source")
    with Desk(source, tmp_path) as desk:
        furnish(desk)

    def interrupt(done, total):
        # What a kill at this moment would leave.
        with pytest.raises(StoreError, match=r"no journal|unfinished"):
            open_store(location)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        copies.restore(source, location, interrupt)
    with pytest.raises(StoreError, match="no journal"):
        open_store(location)
    copies.restore(source, location)
    with pytest.raises(StoreError, match="nothing is ever overwritten"):
        copies.restore(source, location)
    assert everything(location) == everything(source)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_an_interrupted_backup_leaves_nothing(desk, tmp_path):
    furnish(desk)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        copies.backup(desk.location, str(tmp_path / "backup"), interrupt)
    assert [path.name for path in (tmp_path / "backup").iterdir()] == ["lock"]


def test_a_damaged_journal_makes_no_backup(tmp_path):
    with Desk(str(tmp_path / "data"), tmp_path) as desk:
        row = desk.fill("t", 500)[250]
    path = tmp_path / "data" / "journal.db"
    data = bytearray(path.read_bytes())
    page = data.index(row.record) // 4096 * 4096
    data[page : page + 4096] = bytes(4096)
    path.write_bytes(data)
    with pytest.raises(StoreError, match=r"damaged|malformed"):
        copies.backup(desk.location, str(tmp_path / "backup"))
    assert [path.name for path in (tmp_path / "backup").iterdir()] == ["lock"]


def test_a_service_that_starts_during_the_backup_of_a_stopped_journal_is_noticed(tmp_path):
    location = str(tmp_path / "data")
    with Desk(location, tmp_path) as desk:
        desk.fill("t", 5)

    def start(done, total):
        with Desk(location, tmp_path) as desk:
            desk.fill("t", 200)

    with pytest.raises(StoreError, match="try again"):
        copies.backup(location, str(tmp_path / "backup"), start)
