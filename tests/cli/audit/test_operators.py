"""What an operator's own people do from the command line, against a running service."""

import asyncio
import gzip
import json

import pytest

from cutcard.journal.tlog.notes import Checkpoint, Signer, sign_checkpoint
from tests.audit.test_payments import both_play
from tests.cli.in_process import run_here
from tests.rig import reason_of, refused
from tests.wallet.desk import key_in
from tests.wallet.test_operators import studio


class Office:
    def __init__(self, s, directory, rounds):
        self.s, self.directory, self.rounds, self.data = s, directory, rounds, directory / "data"
        self.key = s.r.service.node.signer.verifier_key

    async def run(self, *arguments, token=""):
        if token:
            (file := self.directory / "token").write_text(token)
            arguments += ("--server", self.s.r.service.address, "--token-file", file)
        return await asyncio.to_thread(run_here, *arguments)

    async def auditor(self, operator, name="books"):
        made = await self.run(
            "token", "create", name, "--role", "auditor", "--operator", operator, "--data", self.data
        )
        return made.stdout.strip()

    def verify(self, content, *options):
        (file := self.directory / "given.jsonl").write_bytes(content)
        return run_here("audit", "verify", file, "--key", self.key, *options)


@pytest.fixture
async def office(tmp_path):
    async with studio(tmp_path, key_in(tmp_path)) as s:
        first = await both_play(s)
        await s.bet("s", 2)
        second = await s.finish("Ts 9d Kh 8c", "s")
        await s.r.rule(
            adjust={"round": first.round, "wager": first.seats[0].payouts[0].wager.id, "payout": 2500}
        )
        await s.paid()
        yield Office(s, tmp_path, [first.round, second.round])


async def test_a_statement_verifies_and_no_change_to_it_does(office):
    out, offline = office.directory / "north.jsonl", office.directory / "north.jsonl.gz"
    fetched = await office.run("audit", "statement", "--out", out, token=await office.auditor(" North "))
    assert "1 round" in fetched.stdout
    await office.run("audit", "export", "--operator", "north", "--data", office.data, "--out", offline)
    text = out.read_bytes()
    assert gzip.decompress(offline.read_bytes()) == text
    assert b"south" not in text and b"s:1001" not in text
    header, line, signature = text.splitlines(True)
    assert [seat["hands"][0]["cards"] for seat in json.loads(line)["felt"]] == [["Ts", "Kh"], ["9s", "7h"]]

    verdict = json.loads(
        office.verify(text, "--checkpoint", office.data / "checkpoints.txt", "--json").stdout
    )
    assert (verdict["ok"], verdict["operator"], verdict["money"]["EUR"]["paid"]) == (True, "north", 2500)
    assert verdict["tables"][0]["witnessed_to"] == Checkpoint.parse(json.loads(line)["checkpoint"]).size
    assert (
        "north's part in 1 round" in office.verify(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n")).stdout
    )

    for changed, problem in (
        (header + signature, "changed since it was signed"),
        (header + line + line + signature, "changed since it was signed"),
        (text.replace(b'"Kh"', b'"Ah"'), "changed since it was signed"),
        (text.replace(b'"paid":"2500"', b'"paid":"2600"'), "does not add up"),
        (text.replace(b'"paid":"2500"', b'"paid":[]'), "line 2 of the file is damaged"),
        (header + line, "cut short"),
        (header + b"[]\n", "line 2 of the file is damaged"),
        (text + line, "comes after its end"),
    ):
        done = office.verify(changed)
        assert (done.returncode, problem in done.stdout) == (1, True), problem

    kept = Checkpoint.parse(json.loads(line)["checkpoint"])
    (other := office.directory / "kept.txt").write_text(
        sign_checkpoint(office.s.r.service.node.signer, kept.origin, kept.size, bytes(32))
    )
    assert "differs from the outside checkpoint" in office.verify(text, "--checkpoint", other).stdout
    office.key = Signer.generate("cutcard/another").verifier_key
    assert "not signed by the studio's key" in office.verify(text).stdout


async def test_an_operators_auditor_finds_only_its_own(office):
    r, token = office.s.r, await office.auditor("north")
    [found] = (await r.call("SearchRounds", token=token)).rounds
    assert [seat.player for seat in found.result.seats] == ["nw:1001"]
    told = await r.call("GetRound", round=office.rounds[0], token=token)
    assert [seat.seat for seat in told.steps[-1].seats] == [1, 2]
    assert {"round_amended", "transfer_outcome"} <= {step.kind for step in told.steps}
    for method, fields in (
        ("GetProof", {"round": found.result.round}),
        ("GetStatement", {"operator": "south"}),
    ):
        assert reason_of(await refused(r.call(method, token=token, **fields))) == "FORBIDDEN"
    assert reason_of(await refused(r.call("GetStatement"))) == "BAD_REQUEST"
    assert (
        reason_of(await refused(r.call("GetCaller", token=await office.auditor("west", "w")))) == "FORBIDDEN"
    )
    for command in (("rounds", "--json"), ("show", office.rounds[0])):
        shown = (await office.run("audit", *command, "--operator", "north", "--data", office.data)).stdout
        assert "nw:1001" in shown and "s:1001" not in shown


async def test_a_token_names_an_operator_only_for_an_auditor(office):
    await office.auditor("north")
    for name, role, operator, problem in (
        ("g", "gateway", "north", "only an auditor's token"),
        ("a", "auditor", " ", "is empty"),
        ("a", "auditor", "no rth", "not an operator's name"),
        ("books", "auditor", "south", "already has a token as auditor of north"),
    ):
        done = await office.run(
            "token", "create", name, "--role", role, "--operator", operator, "--data", office.data
        )
        assert done.returncode and problem in done.stderr
    listed = json.loads((await office.run("token", "list", "--json", "--data", office.data)).stdout)
    assert [(each["role"], each["operator"]) for each in listed["tokens"]] == [("auditor", "north")]


async def test_a_gateways_staff_read_block_and_limit_a_player(office):
    s = office.s

    async def player(*arguments):
        return await office.run("player", *arguments, token=s.tokens["na"])

    history = (await player("history", "1001")).stdout
    assert "set by a supervisor" in history and history.count("taken by the wallet") == 3
    assert len(json.loads((await player("history", "1001", "--json", "--limit", 1)).stdout)["rounds"]) == 1

    await player("block", "1001")
    assert reason_of(await refused(s.bet("nw"))) == "PLAYER_BLOCKED"
    assert "is blocked" in (await player("limits", "1001", "eur.max_bet=800")).stdout
    await player("unblock", "1001")
    assert reason_of(await refused(s.bet("nw"))) == "OUTSIDE_LIMITS"
    assert "not a limit" in (await player("limits", "1001", "EUR.max_bet=8.00")).stderr
    assert "no limits" in (await player("limits", "1001", "--clear")).stdout
    assert await s.bet("nw") == [1000]
