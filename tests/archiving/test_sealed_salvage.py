"""Salvage of a store that is both sealed and archived, with a backup."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.backup import copies
from cutcard.journal import sealing_setup
from cutcard.journal.opening import open_store
from cutcard.sim.direct.history import Scribe, open_history
from tests.archiving.conftest import Old
from tests.audit.journals import LIVELY

LIVE = "length(published) = 0"
FIRST_LIVE = f"sequence = (SELECT sequence FROM spans WHERE {LIVE})"
LAST_RETIRED = "sequence = (SELECT max(sequence) FROM spans WHERE length(published) > 0)"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The backup `early` was made during the first shoe, and `late` during the last."""
    home = tmp_path_factory.mktemp("sealed")
    sealing_setup.create(home / "key")
    with open_history(str(home / "data"), sealing_key=home / "key") as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        for rounds, backup in ((14, "early"), (4, ""), (1, "late")):
            scribe.play(rounds)
            if backup:
                copies.backup(str(home / "data"), str(home / backup))
            if backup != "late":
                scribe.change_shoe()
        scribe.play(2)
    return home


class Scene:
    def __init__(self, home, directory):
        self.home, self.new = home, directory / "new"
        self.old = Old(shutil.copytree(home / "data", directory / "data"), None, None, [])
        self.old.archive()

    def salvage(self, backup=None, key=True):
        how = {"sealing_key": self.home / "key"} if key else {"sealing_key_lost": True}
        done = copies.salvage(str(self.old.data), str(self.new), backup=backup and str(backup), **how)
        return " ".join(done.notes)

    def read(self, data):
        """Every record, and where those that need the key start."""
        with closing(open_store(str(data), sealing_key=self.home / "key")) as store:
            rows, sealed_from = list(store.rows("t1")), store.sealed_from("t1")
        with closing(open_store(str(data))) as store:
            assert all(row.sealed for row in store.stored_rows("t1", sealed_from))
        return rows, sealed_from

    def assert_whole(self):
        assert self.read(self.new) == self.read(self.home / "data")
        assert verify_store(str(self.new), Known()).ok


@pytest.fixture
def scene(home, tmp_path):
    return Scene(home, tmp_path)


@pytest.mark.parametrize(
    ("backup", "damage"),
    [
        ("late", [f"UPDATE spans SET wrapped = zeroblob(40) WHERE {LIVE}"]),
        ("late", [f"DELETE FROM spans WHERE {LIVE}"]),
        ("late", [f"UPDATE spans SET published = x'01' WHERE {LIVE}"]),
        (None, [f"UPDATE spans SET published = zeroblob(32) WHERE {LAST_RETIRED}"]),
        (
            "late",
            [
                f"UPDATE records SET record = x'ff' WHERE {FIRST_LIVE}",
                f"DELETE FROM spans WHERE {LIVE}",
            ],
        ),
    ],
)
def test_a_damaged_key_is_mended_with_the_records_after_the_backup_and_all_stay_sealed(scene, backup, damage):
    scene.old.sql(*damage)
    assert "are mended" in scene.salvage(backup and scene.home / backup)
    scene.assert_whole()


def test_a_lost_block_comes_back_from_a_backup_and_can_be_archived_again(scene):
    (file := scene.old.files()[0]).unlink()
    assert "whole again, from the backup: 1." in scene.salvage(scene.home / "early")
    scene.assert_whole()
    assert replace(scene.old, data=scene.new).archive().blocks == 1 and file.exists()
    scene.assert_whole()


def test_a_backup_with_another_record_gives_no_block(scene, tmp_path):
    (file := scene.old.files()[0]).unlink()
    backup = replace(scene.old, data=shutil.copytree(scene.home / "late", tmp_path / "backup"))
    backup.sql("UPDATE records SET record = x'0a00' WHERE sequence = 255")
    said = scene.salvage(backup.data)
    assert file.name in said and "whole again" not in said


def test_salvage_says_when_the_backup_would_help_with_its_key(scene):
    scene.old.files()[0].unlink()
    assert "it is sealed" in scene.salvage(scene.home / "early", key=False)


def test_a_record_that_the_backup_has_only_in_its_archive_is_taken(scene, tmp_path):
    backup = scene.old.data
    scene.old = replace(scene.old, data=shutil.copytree(scene.home / "data", tmp_path / "unarchived"))
    scene.old.sql("UPDATE records SET record = x'ff' WHERE sequence = 20")
    assert "from the backup: 20." in scene.salvage(backup)
    scene.assert_whole()
