"""Free stakes and a studio's side bets, in a real browser."""

import pytest
from playwright.async_api import expect

from tests.console.terminal import button, headline, studio

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<b>Reds</b>"


async def test_a_dealer_enters_any_side_bet_and_sees_a_free_double_through_to_recall(terminal, tmp_path):
    reds = {
        "title": MARKUP,
        "cards": "first_two",
        "lines": [{"name": "two reds", "pays": 2, "colour": "red"}],
    }
    table = {
        "dealer_entry": True,
        "allow_player_edge": True,
        "rules": {"free_double": True, "dealer_22": "push", "charlie": 6},
        "side_bets": {"reds": reds, "bust_it": {}},
    }
    async with studio(tmp_path, defaults=table) as r:
        round = await r.open_table()
        page = await terminal.open(f"{r.url}/dealer")
        await headline(page, "Bets are open")
        await expect(page.locator(".motto")).to_contain_text("22 pushes6-card Charlie wins")
        await page.keyboard.press("3")
        await page.get_by_label("Bet", exact=True).fill("10")
        await page.get_by_label(MARKUP).fill("1")
        await page.keyboard.press("Enter")
        seat = page.get_by_label("Seat 3", exact=True)
        await expect(seat).to_contain_text(f"{MARKUP} 1.00")
        await r.act("close_betting")
        await r.deal(r.reader, "5h 9s 6d 8c")
        await button(page, "Free double").click()
        await headline(page, "Card to seat 3")
        await r.deal(r.reader, "Ks")
        await expect(seat).to_contain_text("21 ×2Free")
        await expect(seat).to_contain_text("10.00 EUR")
        await r.act("reveal")
        await r.act("end")
        await expect(seat).to_contain_text("+22.00 EUR")
        await button(page, "Rules").click()
        await expect(page.get_by_role("dialog")).to_contain_text(
            "two reds pays 2:1, for only red cards", timeout=60_000
        )

        await page.goto(f"{r.url}/recall?round={round}")
        await expect(page.locator("main")).to_contain_text("free stakes win 10.00")
        await expect(page.locator("main")).to_contain_text("Two reds pays 2:1")
        await expect(page.get_by_label("Arithmetic").get_by_role("cell", name=MARKUP)).to_be_visible()
        await expect(page.get_by_label("Steps")).to_contain_text(f"{MARKUP} side bet of 1.00 EUR")
        await button(page, "Adjust a payout").click()
        await expect(page.get_by_role("dialog")).to_contain_text(f"{MARKUP} side bet of 1.00 EUR")
        await page.goto(f"{r.url}/recall?view=reports")
        await expect(page.get_by_role("row", name=MARKUP)).to_contain_text("300.00%", timeout=60_000)
