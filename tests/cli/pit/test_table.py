import asyncio
import json

import pytest
from click.testing import CliRunner
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.cli.pit.rulings import RULINGS
from cutcard.cli.pit.table import command
from cutcard.errors import CutcardError
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from tests.rig import TABLE, free_port, rig, until


@pytest.fixture(autouse=True)
def keep_the_services_log_out_of_the_output():
    with capture_logs():
        yield


async def run(r, *arguments, typed="", env=None):
    """Gives what the command printed, or its error."""
    arguments = [*map(str, arguments), "--server", r.service.address]
    result = await asyncio.to_thread(CliRunner().invoke, command, arguments, typed, env)
    if isinstance(result.exception, CutcardError):
        return f"error: {result.exception}"
    assert result.exception is None, result.output
    return result.stdout


async def rule(r, name, *arguments, by="supervisor-1"):
    output = await run(r, name, TABLE, *arguments, "--reason", "seen on video", "--by", by, "--yes")
    assert not output.startswith("error"), output
    return output


async def cards(r):
    state = await r.state()
    return " ".join([*state.seats[0].hands[0].cards, "/", *state.dealer_hand.cards])


def test_every_ruling_has_a_command():
    assert len(RULINGS) == len(pb.Ruling.DESCRIPTOR.oneofs_by_name["kind"].fields)


async def test_a_round_is_mended_from_the_command_line(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        await r.bet()
        await r.act("close_betting")
        await r.deal(r.reader, "2s 3d")
        await rule(r, "halt")
        await r.deal(r.reader, "4h 5c")
        state = await r.state()
        first, queued = state.seats[0].hands[0].reads[0], [each.read for each in state.queued]
        shown = await run(r, "show", TABLE)
        assert f"2♠ #{first}" in shown
        assert f"read {queued[0]}" in shown
        assert "4♥" not in shown
        assert "HALTED: supervisor" in await run(r, "list")
        await rule(r, "correct-card", first, "10s")
        assert await cards(r) == "Ts / 3d"
        await rule(r, "strike-card", first)
        assert await cards(r) == "3d /"
        await rule(r, "insert-card", state.dealer_hand.reads[0], "9♥")
        assert await cards(r) == "9h / 3d"
        assert (await rule(r, "key-card", "KD")).count("is queued ahead") == 1
        assert (await run(r, "show", TABLE)).count("keyed in") == 1
        assert "two fates" in await run(r, "resume", TABLE, "--deal", 1, "--burn", 1, "--reason", "x")
        assert "supervisor-1 rules to resume play (seen on video)" in await rule(
            r, "resume", "--strike", queued[0], "--deal", queued[1]
        )
        assert await cards(r) == "9h Kd / 3d"
        assert (await r.state()).due.kind == pb.DUE_KIND_DECISION


async def test_voids_and_the_tables_status(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        await r.bet()
        await r.bet(2, player="p2")
        await r.act("close_betting")
        assert "will be paused" in await rule(r, "pause")
        await rule(r, "halt")
        await rule(r, "void-seat", 2)
        assert (await r.state()).seats[1].void
        assert "is void" in await rule(r, "void-round")
        assert "The table is closed" in await rule(r, "close")
        assert "The table is open" in await rule(r, "open")


async def test_a_large_adjustment_needs_a_second_supervisor(tmp_path):
    limits = {"EUR": {"min_bet": 1, "max_bet": 5000, "second_supervisor_above": 2000}}
    async with rig(tmp_path, defaults={"limits": limits}) as r:
        await r.open_table()
        result = await r.play_round(r.reader)
        wager = result.seats[0].payouts[0].wager.id
        shown = await run(r, "show", TABLE)
        assert wager in shown
        assert "+10.00 EUR" in shown
        adjust = ("adjust", TABLE, result.round, wager, 4500, "--reason", "x", "--dry-run")
        assert "until a second supervisor approves" in await run(r, *adjust)
        *_, proposal, option, _ = (await rule(r, "adjust", result.round, wager, 4500)).split()
        assert option == "--reason"
        assert f"{proposal} by supervisor-1" in await run(r, "show", TABLE)
        assert "nets 35.00 EUR" in await rule(r, "approve", proposal, by="supervisor-2")
        other = await r.play_round(r.reader)
        assert "amended" in await rule(r, "void-settled", other.round, "--seat", 1)


async def test_a_keyed_card_takes_two_and_answers_the_halt_that_was_shown(tmp_path):
    async def propose():
        assert "--card CARD" in await rule(r, "key-card", "9d", "--halt", halt)
        return (await r.state()).proposal.id

    async with rig(tmp_path, defaults={"second_supervisor_for": ["Key_Card"]}) as r:
        await r.open_table()
        await rule(r, "halt")
        halt = (await r.state()).halt.id
        assert f"Halt {halt}" in await run(r, "show", TABLE)
        first, second, third, fourth = [await propose() for _ in range(4)]
        assert (await r.metrics())["cutcard_table_proposals{table=bj1}"] == 4
        assert "is withdrawn" in await rule(r, "withdraw", first)
        assert "is rejected" in await rule(r, "reject", second, by="supervisor-2")
        differs = ("approve", TABLE, third, "--card", "9h", "--reason", "x", "--by", "supervisor-2", "-y")
        assert "was not made" in await run(r, *differs)
        assert "is approved" in await rule(r, "approve", fourth, "--card", "9d", by="supervisor-2")
        assert (await r.metrics())["cutcard_table_proposals{table=bj1}"] == 0
        await rule(r, "void-round")
        await rule(r, "halt")
        assert "another cause" in await run(r, "resume", TABLE, "--halt", halt, "--reason", "x", "-y")


async def test_nothing_is_done_until_it_is_confirmed(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        before = await r.state()
        halt = ("halt", TABLE, "--reason", "a dispute")
        assert "--yes" in await run(r, *halt)
        assert "nothing was done" in await run(r, *halt, typed="n\n")
        effect = json.loads(await run(r, *halt, "--dry-run", "--json"))["effect"]["lines"]
        assert (await run(r, "resume", *halt[1:], "--yes")).startswith("error")
        assert await r.state() == before
        assert effect[0] in await run(r, *halt, typed="y\n")
        assert json.loads(await run(r, "show", TABLE, "--json"))["halt"]["code"] == "supervisor"


async def test_a_token_from_a_file_or_the_environment_names_the_supervisor(tmp_path):
    async with rig(tmp_path, security={"tokens": True}) as r:
        token = r.service.issue("pit-1", pb.ROLE_SUPERVISOR)
        (path := tmp_path / "token").write_text(f"{token}\r\n\r\n", encoding="utf-16")
        assert "Bearer" in await run(r, "list")
        assert TABLE in await run(r, "list", env={"CUTCARD_TOKEN": token})
        assert "pit-1 rules" in await rule(r, "pause", "--token-file", path)


async def test_a_name_is_shown_as_text(tmp_path):
    async with rig(tmp_path, tables={TABLE: {"title": "[/red] one"}}) as r:
        await r.call("SignIn", dealer="[bold]x[/]")
        shown = await run(r, "show", TABLE)
        assert "[/red] one" in shown
        assert "[bold]x[/]" in shown
        assert "[bold]x[/]" in await run(r, "list")


async def test_a_parked_transfer_is_listed_and_resolved(tmp_path):
    make_key(key := tmp_path / "wallet.pem")
    listen = f"127.0.0.1:{free_port()}"
    async with rig(tmp_path, wallet={"url": f"http://{listen}", "key": str(key)}) as r:
        async with ReferenceWallet(key, listen=listen):
            await r.open_table()
            await r.call("RegisterPlayer", player="p1", wallet_token="good")
            await r.bet()
            await r.act("close_betting")
            await r.due(pb.DUE_KIND_CARD)
        # This wallet has never heard of the stake, so it refuses the win.
        async with ReferenceWallet(key, listen=listen):
            await r.deal(r.reader, "Ts 9d Kh 8c")
            await r.decide("stand")
            await r.act("reveal")
            await r.act("end")
            transfer = json.loads(await until(lambda: run(r, "parked", "--json")))["transfer"]["id"]
        assert transfer in await run(r, "parked", TABLE)
        await rule(r, "resolve", transfer, "--settled-outside")
        assert "No transfer" in await run(r, "parked")
