"""A visitor who bets behind a seat or plays a common hand, in a real browser."""

import re
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.sim.studio.driver import Cast
from cutcard.sim.studio.house import House
from cutcard.sim.studio.opening import open_house
from tests.console.terminal import button, console_for, headline
from tests.rig import QUIET_TABLE, Remote, make_config

pytestmark = pytest.mark.asyncio(loop_scope="module")


@asynccontextmanager
async def visiting(terminal, directory, preset, **defaults):
    """The visitor's page, and calls to the table. The test deals, so that it can choose the cards."""
    house = House(Cast(seed=1, pace=0))
    config = make_config(directory, defaults={"rules": {"preset": preset}} | defaults)
    async with open_house(house, config) as service, console_for(service) as console:
        page = await terminal.open(f"{console.url}/practice")
        await button(page, "Take a seat").click()
        await headline(page, "Place your bet")
        async with Remote(service.address) as table:
            table.reader = house.posts["bj1"].driver.reader
            yield page, table


async def test_a_visitor_bets_behind_and_still_has_the_result_after_a_reload(terminal, tmp_path):
    async with visiting(terminal, tmp_path, "classic") as (page, table):
        await table.bet(2)
        await button(page, "Behind seat 2").click()
        await headline(page, "Your bet is in")
        await expect(page.get_by_label("Seat 2", exact=True)).to_contain_text("+1 behind")
        await table.act("close_betting")
        await table.deal(table.reader, "Ts 9d Kh 8c")
        await expect(page.locator(".prompt")).to_contain_text("Seat 2 decidesYour bet rides on seat 2.")
        await expect(button(page, "Stand")).to_be_disabled()
        await table.decide("stand")
        await table.act("reveal")
        await table.act("end")
        for _ in range(2):
            await expect(page.locator(".prompt")).to_contain_text(
                "Last round +10.00 EUR. Behind seat 2: win."
            )
            await page.reload()


async def test_a_visitor_plays_a_common_hand_their_own_way(terminal, tmp_path):
    timers = QUIET_TABLE["timers"] | {"betting_ms": 99_000, "video_lag_ms": 30_000}
    async with visiting(terminal, tmp_path, "unlimited", timers=timers) as (page, table):
        await table.bet(0)
        # The window itself is open for 129 s.
        assert int(await page.get_by_role("timer").inner_text()) <= 99
        await button(page, "Bet 10.00 EUR").click()
        await headline(page, "Your bet is in")
        await table.act("close_betting")
        await table.deal(table.reader, "Ts Ad 2h 6c")
        await button(page, "Decline").click()
        await table.call(
            "AnswerOffer", round=(await table.state()).round, player="p1", offer=pb.OFFER_DECLINE
        )
        await table.due(pb.DUE_KIND_PEEK)
        await table.act("peek")
        await headline(page, "Your turn: 12")
        await button(page, "Hit").click()
        await expect(page.locator(".prompt")).to_contain_text(
            re.compile("others are deciding.*1 still deciding")
        )
        await table.decide("stand")
        await table.deal(table.reader, "7s")
        await page.reload()
        await headline(page, "Your turn: 19")
        await expect(page.get_by_label("Your hand")).to_contain_text("19")
        await button(page, "Stand").click()
        await table.due(pb.DUE_KIND_REVEAL)
        await table.act("reveal")
        await table.act("end")
        await expect(page.locator(".prompt")).to_contain_text("Last round +10.00 EUR. Bet: win.")


async def test_a_round_that_ends_while_the_page_is_away_is_not_lost(terminal, tmp_path):
    async with visiting(terminal, tmp_path, "live") as (page, table):
        await button(page, "Bet 10.00 EUR").click()
        await table.due(pb.DUE_KIND_CARD)
        await table.deal(table.reader, "Ts 9d 6h 8c")
        await button(page, "Stand").click()
        await table.due(pb.DUE_KIND_REVEAL)
        await page.goto(page.url.removesuffix("practice"))
        await table.act("reveal")
        await table.act("end")
        await page.go_back()
        await expect(page.locator(".prompt")).to_contain_text("Last round −10.00 EUR. Bet: lose.")
