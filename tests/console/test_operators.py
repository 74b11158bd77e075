"""The console as an operator's auditor, in a real browser."""

import pytest
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_bundle
from cutcard.wallet.protocols.calls import Operation
from tests.audit.test_payments import PARKED, TAKEN, both_play, refusing, told_as
from tests.console.terminal import button, sign_in
from tests.console.terminal import studio as with_console
from tests.wallet.desk import key_in
from tests.wallet.test_operators import studio

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_an_operators_auditor_sees_its_own_unpaid_win_and_downloads_a_statement(terminal, tmp_path):
    async with studio(tmp_path, key_in(tmp_path)) as s:
        s.north.hook = refusing(Operation.WIN)
        round = (await both_play(s)).round
        await told_as(s.r, round, [PARKED, TAKEN])
    async with with_console(tmp_path, operators=s.operators, security={"tokens": True}) as r:
        page = await terminal.open(f"{r.url}/recall")
        await sign_in(page, r.service.issue("books", pb.ROLE_AUDITOR, "north"))
        await page.get_by_role("link", name=round).click()
        await expect(page.get_by_label("Arithmetic").locator("tbody tr")).to_have_count(1)
        await expect(page.get_by_label("Arithmetic")).to_contain_text("Not paid")
        await expect(page.get_by_label("Transfers")).to_contain_text("nw:1001")
        await expect(page.locator(".felt .card")).to_have_count(6)
        async with page.expect_download() as download:
            await button(page, "Download statement").click()
        verdict = verify_bundle(await (await download.value).path(), Known())
        assert (verdict.ok, verdict.operator) == (True, "north")
        received = "".join(await terminal.received())
        assert "nw:1001" in received and "s:1001" not in received and "south" not in received
