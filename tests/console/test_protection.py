"""A player who insures only against blackjack, as the API, the console and the command line tell of them."""

import json

import pytest
from click.testing import CliRunner
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.audit.reports.report import latest
from cutcard.cli.audit.report import report
from cutcard.journal.store import RoundQuery
from tests.console.terminal import studio

pytestmark = pytest.mark.asyncio(loop_scope="module")
PLAYER = "<b>eve"


async def test_every_way_of_asking_gives_the_same_flags(terminal, tmp_path):
    async with studio(tmp_path) as r:
        await r.open_table()
        for suit in "shdc" * 3:
            await r.bet(player=PLAYER)
            await r.act("close_betting")
            await r.deal(r.reader, f"5{suit} A{suit} 6{suit} K{suit}")
            round = (await r.state()).round
            await r.call("AnswerOffer", round=round, seat=1, player=PLAYER, offer=pb.OFFER_INSURANCE)
            for act in ("peek", "reveal", "end"):
                await r.act(act)

        flags = (await r.call("GetReport", protection=True, timeout=60)).protection.flags
        assert {(flag.kind, flag.subject, flag.test) for flag in flags} == {
            ("player", PLAYER, "hole_card_insurance"),
            ("player_and_dealer", f"{PLAYER} with dealer-1", "hole_card_insurance"),
        }
        for operator, asked in (("", True), (None, False)):
            answer = latest(r.service.node.store, RoundQuery(), 20, operator, protection=asked)
            assert (answer.rounds, answer.HasField("protection")) == (12, False)

        page = await terminal.open(f"{r.url}/recall?view=reports")
        row = page.get_by_label("Game protection").get_by_role("row", name=f"{PLAYER} with dealer-1")
        await expect(row).to_contain_text("Insuring with knowledge of the hole card", timeout=60_000)
        await expect(row).to_contain_text("in 12 of 12 rounds")
        (chance,) = (flag.false_alarm_rate for flag in flags if flag.kind == "player_and_dealer")
        await expect(row.get_by_role("cell").nth(2)).to_have_text(f"{chance:.4%}")
        assert (await row.bounding_box())["width"] < page.viewport_size["width"]
        await page.goto(f"{r.url}/recall?round={round}")
        ran = (await r.call("GetRound", round=round)).software
        await page.get_by_text(f"Played by cutcard {ran.version}").click()
        await expect(page.get_by_text(ran.code, exact=True)).to_be_visible()

    printed = CliRunner().invoke(
        report, ["--data", str(tmp_path / "data"), "--section", "protection", "--json"]
    )
    assert [pb.ProtectionFlag(**flag) for flag in json.loads(printed.stdout)["protection"]["flags"]] == flags
