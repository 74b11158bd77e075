"""Tokens as an operator makes them, against a service that is running."""

import json

import pytest
from click.testing import CliRunner

from cutcard import v1 as pb
from cutcard.cli.main import cutcard
from cutcard.errors import CutcardError
from tests.rig import TABLE, Remote, reason_of, refused, rig


def token(location, *arguments):
    result = CliRunner().invoke(cutcard, ["token", *arguments, "--data", location], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout.strip()


async def test_a_token_works_at_once_and_revoking_it_ends_its_streams(tmp_path, location):
    async with rig(tmp_path, data=location, signing_key="signing.key", security={"tokens": True}) as r:
        old, new = (token(location, "create", "studio", "--role", "Gateway") for _ in range(2))
        streams = [r.call("WatchTable", token=secret) for secret in (old, new)]
        for stream in streams:
            await stream.read()
        token(location, "revoke", old.split("_")[1])
        assert reason_of(await refused(streams[0].read())) == "BAD_TOKEN"
        assert reason_of(await refused(r.call("GetCaller", token=old))) == "BAD_TOKEN"
        await r.call("TakeSeat", seat=1, player="p1", token=new)
        assert (await streams[1].read()).update.events[0].seat_changed.player == "p1"
        listed = json.loads(token(location, "list", "--json"))["tokens"]
        assert sorted(row["revoked"] is None for row in listed) == [False, True]


def test_only_a_hash_is_stored(tmp_path):
    secret = token(str(tmp_path), "create", "studio", "--role", "gateway").split("_")[2]
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"studio" in stored
    assert secret.encode() not in stored
    assert secret not in token(str(tmp_path), "list")


@pytest.mark.parametrize("name", ["local", "floor", "a:b", "two words", "x" * 41, "", "a\n"])
def test_a_name_that_could_pass_for_another_is_refused(tmp_path, name):
    with pytest.raises(CutcardError, match="cannot name a token"):
        token(str(tmp_path), "create", name, "--role", "dealer")


async def test_a_token_for_one_table_reaches_no_other(tmp_path):
    async with rig(tmp_path, tables={TABLE: {}, "bj2": {}}) as r:
        secrets = {
            role: token(r.service.config.data, "create", role, "--role", role, "--table", "BJ2")
            for role in ("supervisor", "agent")
        }
        async with Remote(r.service.address, secrets["supervisor"]) as pit:
            assert [table.table for table in (await pit.call("ListTables")).tables] == ["bj2"]
            command = pb.Command(sign_out={"table": TABLE, "request_id": "1"})
            batch = await pit.call(
                "StreamCommands", iter([pb.StreamCommandsRequest(commands=[command])])
            ).read()
            assert batch.answers[0].refusal.reason == pb.REASON_FORBIDDEN
            hello = pb.FeedRequest(hello={"table": TABLE, "stream": "s"})
            for call in (
                pit.state(),
                pit.rule(pause={}),
                pit.call("PreviewRuling", ruling={"pause": {}}),
                pit.call("ListParkedTransfers"),
                pit.call("ErasePlayer", player="studio:p1"),
                pit.call("WatchTable").read(),
                pit.call("WatchTables", cursors=[{"table": "bj2"}, {"table": TABLE}]).read(),
                r.call("Feed", iter([hello]), token=secrets["agent"]).read(),
            ):
                assert reason_of(await refused(call)) == "FORBIDDEN"


def test_a_name_has_one_role_at_a_time(tmp_path):
    token(str(tmp_path), "create", "anna", "--role", "dealer")
    with pytest.raises(CutcardError, match="anna already has a token as dealer"):
        token(str(tmp_path), "create", "anna", "--role", "supervisor")
    token(str(tmp_path), "revoke", "anna")
    token(str(tmp_path), "create", "anna", "--role", "supervisor")


async def test_the_wrong_directory_does_not_pass_in_silence(tmp_path):
    wrong = tmp_path / "wrong"
    for arguments in (["list"], ["revoke", "studio"]):
        with pytest.raises(CutcardError, match="wrong is not a data directory"):
            token(str(wrong), *arguments)
    assert not wrong.exists()
    async with rig(tmp_path) as r:
        create = ["token", "create", "studio", "--role", "gateway", "--data"]
        assert "no service has run in" in CliRunner().invoke(cutcard, [*create, str(wrong)]).stderr
        assert "warning" not in CliRunner().invoke(cutcard, [*create, r.service.config.data]).stderr
