import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from cutcard.errors import CutcardError
from cutcard.journal.keys import key_file_path, load_signer, read_key_file, rotate
from cutcard.journal.opening import open_store
from cutcard.journal.tlog.key_handovers import trusted_keys
from tests.journal.desk import Desk


def trusted(store, signer):
    return trusted_keys([signer.verifier], [entry.handover for entry in store.keys()])  # noqa: SIM118


def test_rotation_takes_effect_at_the_next_start_and_retires_the_old_file(desk, tmp_path):
    location, store, first = desk.location, desk.store, desk.signer
    path = key_file_path(location, desk.key_path)
    assert load_signer(location, path, store).verifier == first.verifier
    (tmp_path / "old.key").write_bytes(path.read_bytes())
    with closing(open_store(location)) as reader:
        second, third = (rotate(location, path, reader).signer for _ in range(2))
    assert len(store.keys()) == 1
    assert load_signer(location, path, store).verifier == third.verifier
    assert trusted(store, first) == trusted(store, third) == {first.verifier, second.verifier, third.verifier}
    assert path.stat().st_mode & 0o777 == 0o600
    assert first.private_key() not in path.read_text()
    for attempt in (load_signer, rotate):
        with pytest.raises(CutcardError, match="has been rotated out"):
            attempt(location, tmp_path / "old.key", store)


def test_a_missing_key_is_never_replaced_in_silence(sqlite_desk):
    location, store, first = sqlite_desk.location, sqlite_desk.store, sqlite_desk.signer
    with pytest.raises(CutcardError, match="leave out --lost"):
        rotate(location, None, store, lost=True)
    Path(location, "signing.key").unlink()
    with pytest.raises(CutcardError, match="key rotate --lost"):
        load_signer(location, None, store)
    rotate(location, None, store, lost=True)
    second = load_signer(location, None, store)
    assert trusted(store, first) == {first.verifier}
    assert trusted(store, second) == {first.verifier, second.verifier}


def test_the_key_of_another_store_is_refused(sqlite_desk, tmp_path):
    with Desk(str(tmp_path / "other"), tmp_path) as other:
        rotate(other.location, None, other.store)
    with pytest.raises(CutcardError, match="is not the key of"):
        load_signer(sqlite_desk.location, tmp_path / "other" / "signing.key", sqlite_desk.store)
    assert len(sqlite_desk.store.keys()) == 1


def test_nodes_that_start_at_once_make_one_store_and_one_key(database, tmp_path):
    def start(_):
        with Desk(database, tmp_path) as desk:
            return desk.store.info, desk.signer.verifier_key

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(start, range(4)))) == 1
    with (
        closing(open_store(database, write=True)) as store,
        pytest.raises(CutcardError, match="set `signing_key`"),
    ):
        load_signer(database, None, store)


def test_a_key_file_is_read_however_it_was_saved_and_damage_is_named(sqlite_desk):
    path = Path(sqlite_desk.location, "signing.key")
    file = rotate(sqlite_desk.location, None, sqlite_desk.store)
    text = path.read_text()
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert read_key_file(path).history == file.history
    fields = json.loads(text)
    for content, words in [
        ("", "not a signing key"),
        ("[" * 100_000, "not a signing key"),
        (text[:50], "not a signing key"),
        (json.dumps({"format": 2}), "upgrade cutcard"),
        (json.dumps(fields | {"private_key": fields["private_key"].replace("cutcard", "other")}), "damaged"),
        (json.dumps(fields | {"private_key": sqlite_desk.signer.private_key()}), "do not lead to its key"),
    ]:
        path.write_text(content)
        with pytest.raises(CutcardError, match=words) as refusal:
            read_key_file(path)
        assert fields["private_key"][-20:] not in str(refusal.value)


def test_a_key_that_anyone_can_read_is_warned_of(sqlite_desk):
    Path(sqlite_desk.location, "signing.key").chmod(0o644)
    with capture_logs() as logs:
        load_signer(sqlite_desk.location, None, sqlite_desk.store)
    assert "chmod 600" in logs[0]["event"]
