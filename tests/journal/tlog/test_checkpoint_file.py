import os

import pytest
from structlog.testing import capture_logs

from cutcard.errors import CutcardError
from cutcard.journal.tlog.checkpoint_file import CheckpointFile, read_checkpoints
from cutcard.journal.tlog.notes import Signer, sign_checkpoint

SIGNER = Signer("studio", bytes(32))
NOTES = [sign_checkpoint(SIGNER, "cutcard/s/l/t", size, bytes([size]) * 32) for size in (1, 2, 3)]
TEXT = "".join(NOTES)


def append(path, *notes):
    file = CheckpointFile(path)
    for note in notes:
        file.append(note)
    file.close()


def test_notes_are_appended_across_runs(tmp_path):
    path = tmp_path / "new" / "checkpoints"
    append(path, NOTES[0])
    append(path, *NOTES[1:])
    assert path.read_text("utf-8") == TEXT


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        TEXT.replace("\n\n", "\n").rstrip().encode(),
        TEXT.replace("\n", " \n\n\t").encode(),
        b"".join(note.encode("utf-8-sig") for note in NOTES),
    ],
    ids=range(7),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    assert [each.note for each in read_checkpoints(tmp_path / "file")] == NOTES


def test_a_torn_note_is_reported_and_spoils_no_other(tmp_path):
    path, torn = tmp_path / "checkpoints", NOTES[1].encode()
    for length in range(1, len(torn) - 1):
        path.write_bytes(NOTES[0].encode() + torn[:length])
        append(path, NOTES[2])
        damage = []
        assert [each.note for each in read_checkpoints(path, damage.append)] == [NOTES[0], NOTES[2]], length
        assert len(damage) == 1
        with pytest.raises(CutcardError, match="line 6"):
            list(read_checkpoints(path))


@pytest.mark.parametrize("content", [b"a,b\n" * 1000, b"x" * 200_000, bytes(range(256))], ids=range(3))
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(CutcardError, match="not a"):
        list(read_checkpoints(tmp_path / "file"))


def test_a_path_that_cannot_be_used_is_named(tmp_path):
    with pytest.raises(CutcardError, match="cannot write checkpoints to"):
        CheckpointFile(tmp_path)
    with pytest.raises(CutcardError, match="cannot read"):
        list(read_checkpoints(tmp_path / "missing"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_logged_once_and_stops_nothing(tmp_path):
    (tmp_path / "full").symlink_to("/dev/full")
    with capture_logs() as logs:
        append(tmp_path / "full", *NOTES)
    assert [line["cause"] for line in logs] == ["No space left on device"]


def test_sixteen_signatures_of_five_kilobytes_are_read(tmp_path):
    note = NOTES[0] + "".join(f"\u2014 {'w' * 190}{n} {'A' * 6828}\n" for n in range(16))
    (path := tmp_path / "checkpoints").write_text(note + NOTES[1])
    assert [checkpoint.note for checkpoint in read_checkpoints(path)] == [note, NOTES[1]]
    assert SIGNER.verifier.signed(note)
