"""The recall page, for a round that a witness has cosigned."""

import pytest
from playwright.async_api import expect

from tests.console.terminal import studio
from tests.witnessing.parts import Pen, Studio

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_recall_says_which_witness_cosigned_a_round(terminal, tmp_path):
    earlier = Studio(tmp_path / "data")
    result = earlier.play()
    earlier.cosign(result.ended_ms, Pen("<b>lab</b>"))
    async with studio(tmp_path) as r:
        page = await terminal.open(f"{r.url}/recall?round={result.round}")
        await expect(page.get_by_label("Proof")).to_contain_text("The witness <b>lab</b> cosigned it: 202")
