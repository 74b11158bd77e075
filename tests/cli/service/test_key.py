import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from cutcard.backup import copies
from cutcard.cli.service.key import command
from cutcard.errors import CutcardError
from cutcard.journal.keys import load_signer
from cutcard.journal.opening import open_store
from tests.journal.desk import Desk


def key(*arguments):
    result = CliRunner().invoke(command, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_show_and_rotate_while_the_service_runs(location, tmp_path):
    with Desk(location, tmp_path) as desk:
        first = desk.signer.verifier_key
        assert key("show", "--data", location).stdout == f"{first}\n"
        rotated = key(
            "rotate", "--data", location, *(["--signing-key", desk.key_path] if desk.key_path else [])
        )
        assert "restart" in rotated.stderr.lower()
    with Desk(location, tmp_path) as desk:
        second = desk.signer.verifier_key
    assert key("show", "--data", location).stdout == rotated.stdout == f"{second}\n"
    assert key("show", "--data", location, "--all").stdout.split() == [first, second]
    shown = json.loads(key("show", "--data", location, "--json").stdout)
    assert (shown["key"], shown["history"][0]) == (second, {"key": first, "handover": ""})


def test_a_lost_key_is_replaced_only_on_request(tmp_path):
    with Desk(str(tmp_path), tmp_path):
        (tmp_path / "signing.key").unlink()
    with pytest.raises(CutcardError, match="--lost"):
        key("rotate", "--data", tmp_path)
    assert "Give every auditor" in key("rotate", "--data", tmp_path, "--lost").stderr


@pytest.mark.parametrize("verb", ["show", "rotate"])
def test_a_place_with_no_key_is_explained(tmp_path, verb):
    with pytest.raises(CutcardError, match="there is no journal"):
        key(verb, "--data", tmp_path)
    open_store(str(tmp_path), write=True).close()
    with pytest.raises(CutcardError, match="no key yet"):
        key(verb, "--data", tmp_path)


def test_a_key_made_ahead_is_taken_by_a_new_journal_and_never_overwritten(tmp_path):
    path, data = tmp_path / "made.key", str(tmp_path / "data")
    public = key("create", path).stdout.strip()
    assert "exists" in str(CliRunner().invoke(command, ["create", str(path)]).exception)
    with closing(open_store(data, write=True, simulated=True)) as store:
        assert load_signer(data, path, store).verifier_key == public
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_key_in_a_backup_is_left_alone(tmp_path):
    with Desk(str(tmp_path / "data"), tmp_path):
        copies.backup(str(tmp_path / "data"), str(tmp_path / "backup"))
    before = (tmp_path / "backup" / "signing.key").read_bytes()
    with pytest.raises(CutcardError, match="is a backup"):
        key("rotate", "--data", tmp_path / "backup")
    assert (tmp_path / "backup" / "signing.key").read_bytes() == before
