"""The pit view and recall in a real browser. Each test has a table of its own in one `cutcard serve`."""

import re
from contextlib import AsyncExitStack
from datetime import datetime

import pytest
import pytest_asyncio
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.sim.process import ServeProcess, toml_text
from cutcard_drivers.emulator import EmulatedReader
from tests.console.terminal import button, preview, rule
from tests.rig import QUIET_TABLE, Remote, rig

pytestmark = pytest.mark.asyncio(loop_scope="module")

TWO_PEOPLE = {"limits": {"EUR": {"min_bet": 100, "max_bet": 5000, "second_supervisor_above": 500}}}
TABLES = {
    "keyed": {},
    "unkeyed": {},
    "other-halt": {},
    "clash": {"rules": {"decks": 1}},
    "colleague": {"title": "Salon Privé"},
    "void": TWO_PEOPLE,
    "two-cards": {"second_supervisor_for": ["key_card"]},
    "search": {},
    "words": {"title": "Blackjack Royale"},
}


class Table(Remote):
    """One table of the shared service, open for bets."""

    def __init__(self, serve, table, reader):
        super().__init__(serve.address)
        self.id, self.reader, self.url = table, reader, serve.http

    def call(self, method, request=None, **fields):
        if "table" in self.methods[method].request_type.DESCRIPTOR.fields_by_name:
            fields["table"] = self.id
        return super().call(method, request, **fields)

    async def start(self, cards):
        await self.bet()
        await self.act("close_betting")
        await self.deal(self.reader, cards)

    async def misread(self):
        self.reader.misread()
        await self.due(pb.DUE_KIND_RULING)

    async def pit(self, terminal):
        page = await terminal.open(f"{self.url}/pit?table={self.id}")
        await expect(page.locator(".table-panel")).to_be_visible()
        return page


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def served(tmp_path_factory):
    directory = tmp_path_factory.mktemp("serve")
    common = {"data": "data", "listen": "127.0.0.1:0", "metrics": "off", "simulated": True}
    async with rig(directory, tables={"removed": {}}) as before:
        await before.open_table("removed")
        await before.play_round(before.readers["removed"], "removed")
    async with AsyncExitStack() as stack:
        readers = {table: stack.enter_context(EmulatedReader("beetek")) for table in TABLES}
        tables = {
            table: own | {"reader": {"protocol": "beetek", "port": readers[table].address}}
            for table, own in TABLES.items()
        }
        defaults = {name: QUIET_TABLE[name] for name in ("burn_cards", "timers")}
        config = toml_text(common | {"http": "127.0.0.1:0", "defaults": defaults, "tables": tables})
        yield await stack.enter_context(ServeProcess(config, directory)).start(), readers


@pytest_asyncio.fixture(loop_scope="module")
async def table(served):
    serve, readers = served
    async with AsyncExitStack() as stack:

        async def opened(name):
            t = await stack.enter_async_context(Table(serve, name, readers[name]))
            await t.open_table()
            return t

        yield opened


def feed(page):
    return page.get_by_label("Irregularities and rulings")


async def offered(page, ruling, label):
    await button(page, ruling).click()
    texts = await page.get_by_role("dialog").get_by_label(label).locator("option").all_inner_texts()
    await page.keyboard.press("Escape")
    return texts[1:]


async def test_a_misread_that_two_supervisors_key_in_is_dealt_once(terminal, table):
    t = await table("keyed")
    await t.start("Th 6d")
    await t.misread()
    await t.rule(key_card={"card": "9d"})
    pit = await t.pit(terminal)
    await expect(pit.locator(".callout.bad")).to_contain_text("A supervisor has keyed it in")
    await expect(feed(pit)).to_contain_text("Ruling by supervisor-1")
    await expect(pit.locator("main")).not_to_contain_text("Key the card in")
    form = await preview(pit, "Key in a card", {"Rank": "8", "Suit": "d"})
    await expect(form.locator(".warning")).to_contain_text("Yours replaces it")
    await button(form, "Confirm").click()
    await expect(feed(pit)).to_contain_text("Ruling by Supervisor 1")
    await expect(form).to_be_hidden()
    await rule(pit, "Resume", {"Waiting card 1": "FATE_DEAL"})
    state = await t.state()
    assert (state.seats[0].hands[0].cards, state.due.face_down) == (["Th", "8d"], True)


async def test_a_resume_says_where_eight_waiting_cards_go_and_one_choice_covers_them(terminal, table):
    t = await table("unkeyed")
    await t.start("Th 6d")
    await t.misread()
    await t.deal(t.reader, "2s 3s 4s 5s 6s 7s 8s 9s")
    pit = await t.pit(terminal)
    form = await preview(pit, "Resume", {"All 8 waiting cards": "FATE_DEAL"})
    await expect(form.locator(".warning")).to_contain_text("no card has been keyed in")
    await expect(form).to_contain_text("Waiting card 1 goes to seat 1, face up.")
    await expect(form).to_contain_text("Waiting card 2 becomes the hole card, face down.")
    await form.get_by_label("All 8 waiting cards").select_option("FATE_BURN")
    await form.get_by_text("Make exceptions").click()
    await form.get_by_label("Waiting card 8").select_option("FATE_DEAL")
    await button(form, "Preview").click()
    await expect(form).to_contain_text("Waiting card 7 is burned.")
    await button(form, "Confirm").click()
    assert (await t.due(pb.DUE_KIND_CARD)).seats[0].hands[0].cards == ["Th", "9s"]


async def test_a_form_answers_only_the_halt_that_it_was_opened_on(terminal, table):
    t = await table("other-halt")
    await t.rule(halt={})
    pit = await t.pit(terminal)
    form = await preview(pit, "Resume")
    await t.rule(resume={})
    await t.act("call_supervisor")
    await expect(pit.locator(".callout.bad")).to_contain_text("called the supervisor")
    await button(form, "Confirm").click()
    await expect(form.get_by_role("alert")).to_contain_text("another cause")
    assert (await t.state()).halt.code == "dealer_call"


async def test_corrections_offer_only_what_can_be_done_and_tell_of_the_hole_card(terminal, table):
    t = await table("clash")
    await t.start("Th 6d 5c Ks 2h")
    await t.rule(halt={})
    pit = await t.pit(terminal)
    face_up = ["The 10♥ on seat 1", "The dealer's 6♦", "The 5♣ on seat 1"]
    assert await offered(pit, "Correct a card", "read wrongly") == face_up
    assert await offered(pit, "Strike a card", "never left") == [*face_up, "The hole card", "Burned card 1"]

    form = await preview(pit, "Insert a card", {"just before": face_up[2], "Rank": "2", "Suit": "c"})
    await expect(form.locator(".warning")).to_contain_text("The 5♣ on seat 1 becomes the hole card")
    await pit.keyboard.press("Escape")

    await rule(pit, "Correct a card", {"read wrongly": face_up[2], "Rank": "K", "Suit": "s"})
    await expect(pit.locator(".notice.bad")).to_contain_text("The round was not corrected")
    await expect(feed(pit)).to_contain_text("Ruling by Supervisor 1 failed")
    await expect(feed(pit)).not_to_contain_text("K♠")
    assert (await t.state()).seats[0].hands[0].cards == ["Th", "5c"]


async def test_a_table_that_a_colleague_halted_says_who_and_why_and_is_found_without_its_accent(
    terminal, table
):
    t = await table("colleague")
    await t.rule(halt={})
    pit = await terminal.open(f"{t.url}/pit")
    await expect(feed(pit)).to_contain_text(re.compile("Salon PrivéRuling by supervisor-1.*the test says so"))
    await pit.get_by_label("Filter by table").fill("PRIVE")
    await expect(pit.locator(".tile b.name")).to_have_text(["Salon Privé"])
    await pit.locator(".tile").click()
    await expect(pit.locator(".callout.bad")).to_contain_text("supervisor-1: the test says so")
    await button(pit, "Resume").click()
    await expect(pit.get_by_role("dialog").get_by_role("heading")).to_have_text("Resume · Salon Privé")


async def test_a_void_that_waits_for_approval_shows_everywhere_and_is_then_not_offered_again(terminal, table):
    t = await table("void")
    result = await t.play_round(t.reader)
    await t.rule(void_settled={"round": result.round})
    await t.rule(halt={})
    pit = await t.pit(terminal)
    await button(pit, "1 To approve").click()
    await expect(pit.locator(".tile")).to_have_text([re.compile("^void.*Halted.*1 to approve")])

    await expect(pit.locator(".callout.warn")).to_contain_text(f"Void settled round: {result.round}")

    recall = await terminal.open(f"{t.url}/recall?table=void")
    await expect(recall.get_by_role("table")).to_contain_text("Ruling waits for approval")
    await recall.get_by_role("link", name=result.round).click()
    await expect(recall.locator(".callout.warn")).to_contain_text("bet of 10.00 EUR: 10.00 EUR comes back")
    await rule(recall, "Approve", supervisor="Supervisor 2", reason="I saw it too")
    await expect(recall.locator(".page-head")).to_contain_text("Amended")
    await expect(feed(pit)).to_contain_text("Ruling by supervisor-1, approved by Supervisor 2")
    await expect(feed(pit)).to_contain_text("Reason: I saw it too")
    for page in (pit, recall):
        await expect(button(page, "Void settled round")).to_be_hidden()
        await expect(button(page, "Adjust a payout")).to_be_hidden()


async def test_proposals_are_rejected_withdrawn_and_approved_with_the_card(terminal, table):
    t = await table("two-cards")
    await t.start("")
    await t.rule(halt={})
    pit = await t.pit(terminal)
    card = {"Rank": "9", "Suit": "d"}
    for answer, by, told in (
        ("Reject", "Supervisor 2", "rejected by Supervisor 2"),
        ("Withdraw", "Supervisor 1", "withdrawn by Supervisor 1"),
        ("Approve", "Supervisor 2", "approved by Supervisor 2"),
    ):
        await rule(pit, "Key in a card", card, then="Propose")
        assert not (await t.state()).queued
        await rule(pit, answer, card if answer == "Approve" else None, supervisor=by)
        await expect(pit.get_by_text(f"Proposal {told}")).to_be_visible()
        await expect(button(pit, "Approve")).to_be_hidden()
    assert [each.keyed for each in (await t.state()).queued] == [True]


async def test_a_player_is_found_as_typed_with_their_own_money_and_the_search_is_kept(terminal, table):
    t = await table("search")
    await t.bet(1, 1000, "web:Ab4711")
    await t.bet(2, 300, "app:other")
    await t.act("close_betting")
    await t.deal(t.reader, "Ts 5h 9d Kh 6h 8c")
    for player in ("web:Ab4711", "app:other"):
        await t.decide("stand", player)
    await t.act("reveal")
    await t.act("end")
    result = (await t.state()).last_result
    minute = datetime.fromtimestamp(result.ended_ms / 1000).astimezone().strftime("%Y-%m-%dT%H:%M")
    page = await terminal.open(f"{t.url}/recall")
    for label, typed in {"Player": "aB4711", "Dealer": "DEALER-1", "From": minute, "Until": minute}.items():
        await page.get_by_label(label).fill(typed)
    await button(page, "Search").click()
    await expect(page.locator("tbody tr")).to_have_text([re.compile(r"web:Ab471110\.00\sEUR\+10\.00\sEUR$")])
    await page.get_by_role("link", name=result.round).click()
    await page.get_by_role("link", name="Rounds").click()
    await expect(page.get_by_label("Player")).to_have_value("aB4711")
    await expect(page.get_by_role("link", name=result.round)).to_be_visible()


async def test_a_round_speaks_of_what_the_screen_shows_and_fits_a_phone(terminal, table):
    t = await table("words")
    await t.act("peek")
    await t.deal(t.reader, "2c")
    await t.call("TakeSeat", seat=2, player="p2")
    with pytest.raises(Exception, match="taken"):
        await t.call("TakeSeat", seat=2, player="p3")
    result = await t.play_round(t.reader)
    page = await terminal.open(f"{t.url}/recall?round={result.round}")
    await page.set_viewport_size({"width": 360, "height": 740})
    await expect(page.locator(".facts")).to_contain_text("Blackjack Royale")
    steps = await page.get_by_label("Steps").inner_text()
    assert re.findall(r"\w+_\w+|[Rr]ead \d+|\b[2-9TJQKA][shdc]\b|\b1000\b", steps) == []
    edges = "parts => parts.map(part => part.getBoundingClientRect()).flatMap(box => [box.left, box.right])"
    across = await page.locator(".felt, .felt .card, .felt .stake").evaluate_all(edges)
    assert 0 <= min(across) < max(across) <= 360
    form = await preview(
        page, "Adjust a payout", {"Wager": result.seats[0].payouts[0].wager.id, "come back": "20"}
    )
    await expect(form.get_by_role("alert")).to_contain_text("The bet of 10.00 EUR already pays 20.00 EUR")


async def test_a_table_that_has_left_the_config_is_filtered_on_and_its_round_amended(terminal, served):
    page = await terminal.open(f"{served[0].http}/recall")
    await page.get_by_label("Table").select_option("removed")
    await button(page, "Search").click()
    await expect(page).to_have_url(re.compile("table=removed"))
    await page.get_by_role("table").get_by_role("link").click()
    await rule(page, "Void settled round", {"What to void": "Every seat"})
    await expect(page.locator(".page-head")).to_contain_text(re.compile("Verified.*Void.*Amended"))
