"""A crowded round in the console's recall, in a real browser."""

import pytest
from playwright.async_api import expect

from cutcard.blackjack.rules.options import PRESETS
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.console.terminal import button, rule, studio

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_crowd_is_summed_up_and_one_player_is_found_in_it(terminal, tmp_path):
    crowd = tuple(f"web:guest-{number}" for number in range(60))
    with open_history(str(tmp_path / "data")) as (store, signer):
        scribe = Scribe(
            store, signer, "t1", Play(rules=PRESETS["unlimited"], players=(), crowd=crowd, tip_rate=0.1)
        )
        scribe.play(2)
    result = scribe.results[0]
    async with studio(tmp_path) as r:
        page = await terminal.open(f"{r.url}/recall?round={result.round}")
        await expect(page.get_by_label("Crowd")).to_contain_text("Common hand60")
        await expect(page.locator(".run .card")).to_have_count(len(result.common.cards))
        await expect(page.get_by_label("Arithmetic")).to_have_count(0)
        await page.get_by_role("textbox", name="Player").fill("Guest-7")
        await button(page, "Show their story").click()
        await expect(page.get_by_label("Arithmetic").locator("tbody tr").first).to_contain_text("web:guest-7")
        await expect(page.get_by_label("Steps")).to_contain_text("web:guest-7")
        await rule(page, "Void settled round", {"What to void": "web:guest-7"})
        await expect(page.get_by_label("Arithmetic")).to_contain_text("Void")
        hand = f"0/{result.common.paths[0].name}/1"
        await rule(page, "Adjust everyone on a hand", {"Hand": hand, "Percentage": "150"})
        await expect(page.get_by_label("Steps")).to_contain_text(
            "hand 1: each wager returns 150% of its stake"
        )
        await page.goto(f"{r.url}/recall?view=reports")
        await expect(page.get_by_label("Tips")).to_contain_text("dealer-1")
