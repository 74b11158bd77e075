"""The example in docs/books.md, played on a real service, and read by command, by API and in a browser."""

import re
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.audit.times import parse_time
from cutcard.runtime import bookkeeper
from tests.cli.in_process import run_here
from tests.console.terminal import button, studio
from tests.rig import reason_of, refused

pytestmark = pytest.mark.asyncio(loop_scope="module")

PAGE = (Path(__file__).parents[2] / "docs/books.md").read_text()
OPERATORS = {
    "north": {"gateways": ["n"], "gaming_day": {"starts": "06:00", "timezone": "Europe/Helsinki"}},
    "south": {"gateways": ["s"]},
}


async def play(r, cards):
    """North's player has seat 1, and south's seat 2."""
    tokens = [r.service.issue(name, pb.ROLE_GATEWAY) for name in "ns"]
    await r.bet(1, 1000, token=tokens[0])
    await r.bet(2, 700, token=tokens[1])
    await r.act("close_betting")
    await r.deal(r.reader, cards)
    for token in tokens:
        await r.decide("stand", token=token)
    await r.act("reveal")
    return next(e.round_ended.round for e in (await r.act("end")).events if e.HasField("round_ended"))


async def test_the_example(terminal, tmp_path, monkeypatch):
    real = time.time_ns
    monkeypatch.setattr(bookkeeper, "WAIT_AFTER_START_S", 0)

    @asynccontextmanager
    async def running(when):
        ahead_ns = parse_time(when) * 1_000_000 - real()
        monkeypatch.setattr(time, "time_ns", lambda: real() + ahead_ns)
        async with studio(tmp_path, operators=OPERATORS) as r:
            await r.service.node.bookkeeper.look()
            yield r

    async with running("2026-03-01T20:00+02:00") as r:
        await r.open_table()
        won = await play(r, "Ts 9s 9d Kh 7h 8c")
    async with running("2026-03-02T02:00+02:00") as r:
        await play(r, "Tc 9c 9h 6h 7d 8d")
    async with running("2026-03-02T12:00+02:00") as r:
        await r.rule(void_settled={"round": won})
        [(command, printed)] = re.findall(r"(?s)\$ cutcard ([^\n]+)\n(Books.+?)```", PAGE)
        assert run_here(*command.split(), "--data", tmp_path / "data").stdout == printed

        own = {"by_gaming_day": True, "token": r.service.issue("books", pb.ROLE_AUDITOR, "south")}
        days = (await r.call("GetReport", **own)).days
        assert [(day.operator, day.gaming_day, day.turnover, day.voided) for day in days] == [
            ("south", "2026-03-02", 0, 700),
            ("south", "2026-03-01", 700, 0),
        ]
        assert reason_of(await refused(r.call("GetReport", operator="north", **own))) == "FORBIDDEN"
        assert reason_of(await refused(r.call("GetReport", operator="west"))) == "NOT_FOUND"
        for wrong in ({"since_day": "March"}, {"since_ms": 1}):
            assert reason_of(await refused(r.call("GetReport", **wrong, **own))) == "BAD_REQUEST"

        page = await terminal.open(f"{r.url}/recall?view=books&operator=north&last=2026-03-01")
        rows = page.locator("tbody tr")
        await expect(rows).to_have_text([re.compile(r"2026-03-01north.*Closed220\.00")], timeout=60_000)
        await page.get_by_label("Operator").fill("")
        await page.get_by_label("Last day").fill("")
        await button(page, "Report").click()
        await expect(rows).to_have_count(4, timeout=60_000)
