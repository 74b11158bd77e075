"""A page says "Connected" only while its token is good and its tables run."""

import pytest
from playwright.async_api import expect

from cutcard.sim.process import ServeProcess, toml_text
from tests.api.access.test_tokens import token
from tests.console.terminal import sign_in, studio

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_recall_signs_out_when_its_token_is_revoked(terminal, tmp_path):
    async with studio(tmp_path, security={"tokens": True}) as r:
        secret = token(r.service.config.data, "create", "audrey", "--role", "auditor")
        page = await terminal.open(f"{r.url}/recall")
        await sign_in(page, secret)
        token(r.service.config.data, "revoke", "audrey")
        await expect(page.get_by_label("Scan your badge")).to_be_visible()


async def test_pages_tell_when_their_tables_node_is_dead_and_when_it_is_back(terminal, tmp_path, database):
    def config(name):
        table = {"node": "north", "reader": {"protocol": "beetek", "port": str(tmp_path / "unplugged")}}
        node = {"name": name, "lease_ms": 3000}
        return {"data": database, "signing_key": "signing.key", "node": node, "tables": {"bj1": table}}

    usual = {"listen": "127.0.0.1:0", "metrics": "off", "http": "off", "simulated": True}
    async with studio(tmp_path, **config("south"), defaults={"reader": {}}) as south:
        with ServeProcess(toml_text(config("north") | usual), tmp_path) as north:
            await north.start()
            pit = await terminal.open(f"{south.url}/pit?table=bj1")
            dealer = await terminal.open(f"{south.url}/dealer?table=bj1")
            await expect(pit.locator(".table-panel")).to_contain_text("north")
            await expect(dealer.locator(".top")).to_contain_text("Connected")
            north.kill()
            await expect(pit.locator(".table-panel")).to_contain_text("No node runs this table")
            await expect(dealer.get_by_role("alert")).to_contain_text("No node runs this table")
            for page in (pit, dealer):
                await expect(page.locator(".top")).not_to_contain_text("Connected")
            await north.start()
            for page in (pit, dealer):
                await expect(page.locator(".top")).to_contain_text("Connected")
