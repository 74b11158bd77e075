"""The pit view and recall in each language, in a real browser the size of a tablet."""

import re

import pytest
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.console.files import static_files
from cutcard.phrases import Money, phrase
from cutcard.wording import Languages, sentence
from tests.console.terminal import studio
from tests.rig import TABLE

BUILT_IN = Languages.find()
# Words that English cannot do without, and that no other language here has.
ENGLISH_WORDS = re.compile(r"(?i)\b(the|of|and|is|to|with|seat|round|table|card|dealer(?!-)|bet)\b")
# Keys, and a side bet's title.
NAMES = {"Shift", "Enter", "Home", "End", "Perfect Pairs"}
MISFITS = """() => [...document.querySelectorAll("button, th, h1, h2, h3, label, .top > *, b.name")]
  .filter((node) => node.checkVisibility() && node.clientWidth > 1 && node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.textContent)
  .concat(document.documentElement.scrollWidth > innerWidth ? ["the page"] : [])"""


@pytest.mark.asyncio(loop_scope="module")
@pytest.mark.parametrize("language", BUILT_IN.spoken[1:], ids=lambda each: each.tag)
async def test_each_page_is_wholly_in_the_chosen_language_and_fits_a_tablet(terminal, tmp_path, language):
    async with studio(tmp_path, tables={TABLE: {"title": "Blackjack 12"}}) as r:
        await r.open_table()
        result = await r.play_round(r.reader)
        await r.bet()
        await r.act("close_betting")
        await r.deal(r.reader, "Ts 9d")
        r.reader.misread()
        await r.due(pb.DUE_KIND_RULING)
        page = await terminal.open(r.url)
        await page.get_by_label("Language").select_option(language.tag)
        await expect(page.locator("html")).to_have_attribute("lang", language.tag)

        for path, said in {
            "/dealer?table=bj1": "order-keep-unread",
            "/pit?table=bj1": "happened-misread",
            f"/recall?round={result.round}": "step-hole-card",
        }.items():
            await page.goto(r.url + path)
            await expect(page.locator("body")).to_contain_text(sentence(phrase(said), language))
            assert ENGLISH_WORDS.findall(await page.locator("body").inner_text()) == [], path
            for width, height in ((1024, 768), (768, 1024)):
                await page.set_viewport_size({"width": width, "height": height})
                assert await page.evaluate(MISFITS) == [], (path, width)

        as_the_api_has_it = sentence(phrase("verbatim", text=Money(2000, "EUR")), language)
        await expect(page.get_by_role("cell", name=as_the_api_has_it, exact=True).first).to_be_visible()
        await page.set_viewport_size({"width": 360, "height": 740})
        assert "the page" not in await page.evaluate(MISFITS)


def test_no_script_has_a_sentence_of_its_own():
    """It looks for a literal that starts with a capitalised word, or has one of English's small words."""
    found = []
    for name, file in static_files().items():
        code = (
            re.sub(r"(?s)/\*.*?\*/|(?<!\S)//[^\n]*", "", file.body.decode()) if name.endswith(".js") else ""
        )
        for line in code.splitlines():
            literals = re.findall(r'"([^"]*)"|`([^`]*)`', line) if "console.error(" not in line else []
            texts = (re.sub(r"\$\{.*?\}", "", "".join(each)) for each in literals)
            found += [
                (name, t) for t in texts if re.search(r"^[A-Z][a-z]+( |\.|:|$)|\b(the|of|and|is|to|for) ", t)
            ]
    assert [(name, text) for name, text in found if text not in NAMES] == []
