"""Halts and proposals in the pit view, in a real browser."""

import pytest
from playwright.async_api import expect

from tests.console.terminal import button, preview, rule, studio

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_form_answers_only_the_halt_that_it_was_opened_on(terminal, tmp_path):
    async with studio(tmp_path) as r:
        await r.open_table()
        await r.rule(halt={})
        pit = await terminal.open(f"{r.url}/pit?table=bj1")
        await expect(pit.locator(".callout.bad")).to_contain_text("supervisor-1: the test says so")
        form = await preview(pit, "Resume")
        await r.rule(resume={})
        await r.act("call_supervisor")
        await button(form, "Confirm").click()
        await expect(form.get_by_role("alert")).to_contain_text("another cause")
        assert (await r.state()).halt.code == "dealer_call"


async def test_proposals_are_rejected_withdrawn_and_approved_with_the_card(terminal, tmp_path):
    async with studio(tmp_path, defaults={"second_supervisor_for": ["key_card"]}) as r:
        await r.open_table()
        await r.bet()
        await r.act("close_betting")
        await r.rule(halt={})
        pit = await terminal.open(f"{r.url}/pit?table=bj1")
        card = {"Rank": "9", "Suit": "d"}
        for answer, by, told in (
            ("Reject", "Supervisor 2", "rejected by Supervisor 2"),
            ("Withdraw", "Supervisor 1", "withdrawn by Supervisor 1"),
            ("Approve", "Supervisor 2", "approved by Supervisor 2"),
        ):
            await rule(pit, "Key in a card", card, then="Propose")
            assert not (await r.state()).queued
            await rule(pit, answer, card if answer == "Approve" else None, supervisor=by)
            await expect(pit.get_by_text(f"Proposal {told}")).to_be_visible()
            await expect(button(pit, "Approve")).to_be_hidden()
        assert [each.keyed for each in (await r.state()).queued] == [True]
