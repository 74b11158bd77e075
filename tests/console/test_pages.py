"""The pages, in a real browser on a real service."""

import json
import re
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.sim.studio.driver import Cast
from cutcard.sim.studio.house import House
from cutcard.sim.studio.opening import open_house
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from tests.console.terminal import button, cable, console_for, headline, preview, rule, sign_in, studio
from tests.journal.desk import tamper
from tests.rig import free_port, make_config, refused, until

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<img src=x onerror=alert(1)>"
BET = "Bet 25.00 EUR"
IS_ON_TOP = """node => {
  node.style.pointerEvents = "auto";
  const { left, bottom } = node.getBoundingClientRect();
  return document.elementFromPoint(left + 20, bottom - 4) === node;
}"""


def cards_in(texts):
    return set(re.findall(r'"([2-9TJQKA][shdc])"', "".join(texts)))


async def stand_until_settled(seat):
    """Plays on from the practice seat, whatever the cards are."""
    settled = seat.locator(".prompt", has_text="Last round")
    wanted = seat.locator("button:enabled", has_text=re.compile("^(Stand|Decline)"))
    while True:
        await expect(settled.or_(wanted)).to_be_visible()
        if await settled.count():
            return
        pressed = await wanted.element_handle()
        await pressed.click()
        await pressed.wait_for_element_state("hidden")


async def test_a_visitor_plays_provokes_a_halt_rules_on_it_and_recalls_the_round(terminal, tmp_path):
    house = House(Cast(seed=1, pace=0))
    config = make_config(tmp_path, defaults={"timers": {"decision_ms": 0, "overdue_ms": 0}})
    async with open_house(house, config) as service, console_for(service) as console:
        house.play()
        seat = await terminal.open(console.url)
        await seat.get_by_role("link", name="Practice").first.click()
        await button(seat, "Take a seat").click()
        await button(seat, "Rules").click()
        await expect(seat.get_by_role("dialog")).to_contain_text(re.compile("pays 3:2.*Perfect Pairs"))
        await seat.keyboard.press("Escape")
        await button(seat, "25").click()
        await button(seat, BET).click()
        await stand_until_settled(seat)

        result = house.posts["bj1"].driver.view.state.last_result
        up_card, hole_card, *_ = result.dealer_hand.cards
        received = await terminal.received()
        reveal = next(index for index, text in enumerate(received) if '"revealed"' in text)
        answers = [text for text in received if not text.startswith(('{"message"', '{"heartbeat"'))]
        face_up = {up_card, *result.seats[0].hands[0].cards}
        assert hole_card not in face_up, "choose a seed whose hole card has no twin on the felt"
        assert cards_in(received[:reveal] + answers) == face_up
        assert hole_card in cards_in([received[reveal]])
        assert result.seats[0].staked == 2500

        dealer = await terminal.open(f"{console.url}/practice")
        await button(dealer, "Deal").click()
        await headline(dealer, "Bets are open")
        await button(seat, BET).click()
        await headline(dealer, "Card to seat 4")
        await button(dealer, "Misread").click()
        await headline(dealer, "Halted: misread")
        await headline(seat, "halted")

        pit = await terminal.open(f"{console.url}/pit")
        await pit.locator(".tile.halted", has_text="Misread").click()
        await rule(pit, "Resume", reason="The card is face up and will be scanned again")
        await headline(dealer, "Scan the unread card again")
        await button(dealer, "Draw").click()
        await headline(dealer, "Card to dealer")
        await button(dealer, "Leave table").click()
        await stand_until_settled(seat)

        await pit.get_by_role("link", name="Recall", exact=True).click()
        await pit.get_by_label("Irregularity").select_option("misread")
        await button(pit, "Search").click()
        await expect(pit.locator("tbody tr")).to_have_count(1)
        await pit.locator("tbody a").click()
        await expect(pit.locator(".page-head")).to_contain_text("Verified")
        await expect(pit.get_by_label("Steps")).to_contain_text("will be scanned again")
        await expect(pit.get_by_label("Arithmetic")).to_contain_text("25.00 EUR")


async def test_no_page_is_sent_the_hole_card_or_a_queued_card(terminal, tmp_path):
    async with studio(tmp_path) as r:
        round = await r.open_table()
        dealer = await terminal.open(f"{r.url}/dealer?table=bj1")
        pit = await terminal.open(f"{r.url}/pit?table=bj1")
        await headline(dealer, "Bets are open")
        await r.bet()
        await r.act("close_betting")
        await r.deal(r.reader, "Ts 9d Kh 8c")
        await button(dealer, "Call supervisor").click()
        await r.due(pb.DUE_KIND_RULING)
        await r.deal(r.reader, "2h")
        await expect(pit.locator(".callout")).to_contain_text("1 card drawn since")
        form = await preview(pit, "Strike a card", {"never left": str((await r.state()).hole_read)})
        await expect(form.locator(".effect")).to_contain_text("hole card")
        assert re.findall("8♣|2♥", await pit.locator("body").inner_text()) == []
        await pit.keyboard.press("Escape")
        recall = await terminal.open(f"{r.url}/recall?round={round}")
        await expect(recall.get_by_role("alert")).to_be_visible()
        await rule(pit, "Resume", {"Waiting card 1": "FATE_BURN"})
        await headline(dealer, "Burn the next waiting card")
        await button(dealer, "Done").click()
        await r.decide("stand")
        await headline(dealer, "Reveal")
        assert cards_in(await terminal.received()) == {"Ts", "9d", "Kh"}
        await dealer.keyboard.press("r")
        await expect(dealer.get_by_role("img", name="8 of clubs")).to_be_visible()
        assert cards_in(await terminal.received()) == {"Ts", "9d", "Kh", "8c"}


async def test_a_dealer_runs_a_table_of_people_in_yen_and_is_told_of_a_slip(terminal, tmp_path):
    table = {"dealer_entry": True, "limits": {"JPY": {"min_bet": 500, "max_bet": 50_000}}}
    async with studio(tmp_path, defaults=table) as r:
        page = await terminal.open(f"{r.url}/dealer")
        await button(page, "Sign in").click()
        await page.get_by_label("Dealer’s name").fill(MARKUP)
        await page.keyboard.press("Enter")
        await expect(page.locator(".bar")).to_contain_text(MARKUP)
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await page.keyboard.press("n")
        await headline(page, "Bets are open")
        await page.keyboard.press("3")
        for amount, problem in (
            ("10.5", "not an amount of JPY"),
            ("1,000", "not an amount"),
            ("100", "500 JPY to 50,000 JPY"),
        ):
            await page.get_by_label("Bet", exact=True).fill(amount)
            await page.keyboard.press("Enter")
            await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(problem)
        await page.get_by_label("Bet", exact=True).fill("1000")
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await expect(page.get_by_label("Seat 3", exact=True)).to_contain_text("1,000 JPY")
        await page.keyboard.press("b")
        await headline(page, "Card to seat 3")
        await r.deal(r.reader, "5s Ad 4h 6c")
        await button(page.get_by_label("Offers to seat 3"), "Insurance").click()
        await headline(page, "Peek")
        await page.keyboard.press("p")
        await headline(page, "Seat 3 decides")
        await expect(button(page, "Split")).to_be_disabled()
        await page.keyboard.press("d")
        await headline(page, "Card to seat 3")
        await r.deal(r.reader, "Ks")
        await button(page, "Reveal").click()
        await headline(page, "End the round")
        await r.deal(r.reader, "2d")
        await headline(page, "Burn that card: the dealer stands on soft 17")
        await button(page, "End").click()
        await expect(page.get_by_label("Seat 3", exact=True)).to_contain_text("+1,500 JPY")
        assert all(payout.wager.by_dealer for payout in (await r.state()).last_result.seats[0].payouts)


async def test_a_held_key_and_a_double_tap_act_once_and_a_scanned_badge_not_at_all(terminal, tmp_path):
    async with studio(tmp_path) as r:
        await r.open_table()
        await r.bet()
        await r.act("close_betting")
        page = await terminal.open(f"{r.url}/dealer?table=bj1")
        await headline(page, "Card to seat 1")
        await page.keyboard.down("e")
        await expect(page.locator(".slip")).to_contain_text("Early end")
        for _ in range(30):
            await page.keyboard.down("e")
        await page.keyboard.up("e")
        await button(page, "Peek").dblclick()
        await expect(page.locator(".slip")).to_contain_text("Wrongful peek")
        await page.evaluate(
            "[...'cut_c0ffee_rexpc'].map(key => new KeyboardEvent('keydown', {key, bubbles: true}))"
            ".forEach(event => document.body.dispatchEvent(event))"
        )
        await button(page, "Done").click()
        await headline(page, "Card to seat 1")
        state = await r.state()
        assert [slip.code for slip in state.irregularities] == ["early_end", "wrongful_peek"]
        assert not state.shoe.cut_card_out


async def test_a_silent_connection_is_shown_the_page_catches_up_and_a_retry_acts_once(terminal, tmp_path):
    async with studio(tmp_path) as r, cable(r.url) as (url, carrying):
        await r.open_table()
        await r.bet()
        await r.act("close_betting")
        page = await terminal.open(f"{url}/dealer?table=bj1")
        await expect(button(page, "End")).to_be_enabled()
        carrying.clear()
        await expect(page.get_by_role("alert")).to_contain_text("Connection lost")
        await expect(button(page, "End")).to_be_disabled()
        await r.deal(r.reader, "Ts")
        await r.act("end")
        carrying.set()
        await expect(page.get_by_role("img", name="10 of spades")).to_be_visible()
        await expect(page.locator(".slip")).to_contain_text("Early end")
        await expect(button(page, "End")).to_be_enabled()

        async def lose_the_answer(route):
            assert (await route.fetch()).ok
            await route.abort()

        await page.route("**/Act", lose_the_answer, times=1)
        async with page.expect_response("**/Act"):
            await button(page, "Peek").click()
        assert [slip.code for slip in (await r.state()).irregularities] == ["early_end", "wrongful_peek"]


async def test_dealers_share_a_terminal(terminal, tmp_path):
    async with studio(tmp_path, security={"tokens": True}) as r:
        first, second = (r.service.issue(name, pb.ROLE_DEALER) for name in ("dealer-1", "dealer-2"))
        r.token = r.service.issue("watcher", pb.ROLE_SUPERVISOR)
        page = await terminal.open(f"{r.url}/dealer?table=bj1")
        await page.get_by_label("Scan your badge").fill("cut_wrong")
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("alert")).to_contain_text("unknown")
        await sign_in(page, first)
        assert await page.get_by_role("navigation").get_by_role("link").all_inner_texts() == [
            "Dealer",
            "Practice",
        ]
        await button(page, "Deal at this table").click()
        await expect(page.locator(".bar")).to_contain_text("dealer-1")
        readable = "JSON.stringify([document.cookie, localStorage, sessionStorage, location.href])"
        assert json.loads(await page.evaluate(readable)) == ["", {}, {}, f"{r.url}/dealer?table=bj1"]
        other_tab = await terminal.open(r.url)
        await expect(other_tab.locator(".top")).to_contain_text("Connected")

        await button(page, "Change dealer").click()
        await expect(other_tab.get_by_label("Scan your badge")).to_be_visible()
        await sign_in(page, second)
        await expect(page.locator(".who")).to_contain_text("dealer-2")
        await expect(page.locator(".bar")).to_contain_text("dealer-2")
        await button(page, "Sign out").click()
        await expect(page.get_by_label("Scan your badge")).to_have_value("")
        assert (await r.state()).dealer == ""


async def test_every_ruling_on_an_open_round_can_be_made_from_the_pit(terminal, tmp_path):
    async with studio(tmp_path) as r:
        await r.open_table()
        await r.bet()
        await r.bet(seat=2, player="p2")
        await r.act("close_betting")
        await r.deal(r.reader, "2s 3s")
        pit = await terminal.open(f"{r.url}/pit?table=bj1")

        async def felt_shows(*cards):
            def labels():
                return pit.locator(".card").evaluate_all("cards => cards.map(card => card.ariaLabel[0])")

            async def shown():
                return await labels() == list(cards)

            await until(shown, f"the felt to show {cards}")
            return str((await r.state()).seats[0].hands[0].reads[0])

        await rule(pit, "Halt", reason=MARKUP)
        await expect(pit.get_by_label("Irregularities and rulings")).to_contain_text(MARKUP)
        read = await felt_shows("2", "3")
        await rule(pit, "Correct a card", {"read wrongly": read, "Rank": "4", "Suit": "h"})
        read = await felt_shows("4", "3")
        await rule(pit, "Insert a card", {"came just before": read, "Rank": "5", "Suit": "h"})
        read = await felt_shows("3", "5", "4")
        await rule(pit, "Strike a card", {"never left": read})
        await felt_shows("4", "3")
        await rule(pit, "Key in a card", {"Rank": "9", "Suit": "c"})

        form = await preview(pit, "Void a seat", {"Seat": "2"})
        await expect(form.locator(".effect")).to_contain_text("Seat 2 gets back 10.00 EUR")
        assert not (await r.state()).seats[1].void
        await form.get_by_label("Seat").select_option("1")
        await expect(button(form, "Confirm")).to_be_hidden()
        await pit.keyboard.press("Escape")

        await button(pit, "Resume").click()
        await form.get_by_label("Reason").fill(r.service.issue("passer-by", pb.ROLE_SUPERVISOR))
        await form.get_by_label("Waiting card 1").select_option("FATE_DEAL")
        await button(form, "Preview").click()
        await expect(form.get_by_label("Reason"), "a scanned badge is no reason").to_have_value("")
        await pit.keyboard.press("Escape")

        form = await preview(pit, "Void the round")
        await r.rule(void_seat=pb.Ruling.VoidSeat(seat=2))
        await button(form, "Confirm").click()
        await expect(form.get_by_role("alert")).to_contain_text("table has changed")
        await button(form, "Confirm").click()
        assert (await r.due(pb.DUE_KIND_BETS)).last_result.void
        # A form is pinned to the halt that the page shows when it opens.
        await expect(button(pit, "Resume")).to_be_hidden()
        for ruling, status in (("Pause", "Paused"), ("Close table", "Closed"), ("Open", "Open")):
            await rule(pit, ruling)
            await expect(pit.locator(".tile .badge").first).to_have_text(status)


async def test_recall_steps_proves_amends_with_two_supervisors_and_reports(terminal, tmp_path):
    limits = {"EUR": {"min_bet": 100, "max_bet": 5000, "second_supervisor_above": 500}}
    async with studio(tmp_path, defaults={"limits": limits}) as r:
        await r.open_table()
        await r.act("peek")
        result = await r.play_round(r.reader)
        page = await terminal.open(f"{r.url}/recall?round={result.round}")
        await expect(page.get_by_label("Arithmetic")).to_contain_text("+10.00 EUR")
        await expect(button(page, "Download proof")).to_be_disabled()
        await page.keyboard.press("Home")
        for cards in (1, 2, 3, 4):
            await page.keyboard.press("ArrowRight")
            await expect(page.locator(".felt .card")).to_have_count(cards)
        await expect(page.get_by_role("img", name="face-down card")).to_be_visible()

        adjustment = {"Wager": result.seats[0].payouts[0].wager.id, "should have come back": "30,5"}
        await rule(page, "Adjust a payout", adjustment, then="Propose")
        pit = await terminal.open(f"{r.url}/pit?table=bj1")
        await expect(pit.locator(".effect")).to_contain_text("30.50 EUR comes back in place of 20.00 EUR")
        await rule(pit, "Approve", supervisor="Supervisor 2")
        await r.call("ChangeShoe")
        await page.reload()
        await expect(page.get_by_label("Arithmetic")).to_contain_text("30.50 EUR")
        async with page.expect_download() as saving:
            await button(page, "Download proof").click()
        download = await saving.value
        assert download.suggested_filename == f"{result.round}.jsonl"
        assert (await download.path()).read_bytes() == (await r.call("GetProof", round=result.round)).bundle

        await page.goto(f"{r.url}/recall?view=reports")
        await expect(page.get_by_role("img", name="Return in EUR: 305.00%")).to_be_visible()
        await expect(page.get_by_label("Irregularities by dealer")).to_contain_text("Wrongful peek ×1")

        altered = result.seats[0].hands[0].reads[0]
        with closing(sqlite3.connect(tmp_path / "data" / "journal.db")) as database, database:
            [(stored,)] = database.execute("SELECT record FROM records WHERE sequence = ?", [altered])
            record = pb.Record.FromString(stored)
            record.input.read.card = "As"
            change = "UPDATE records SET record = ? WHERE sequence = ?"
            database.execute(change, [record.SerializeToString(), altered])
        await page.goto(f"{r.url}/recall?round={result.round}")
        await expect(page.get_by_role("alert")).to_contain_text(f"Record {altered} does not verify")


async def test_the_pit_and_recall_name_damage(terminal, tmp_path):
    async with studio(tmp_path) as r:
        await r.open_table()
        sequence = (await r.play_round(r.reader)).last_sequence
    tamper(str(tmp_path / "data"), f"UPDATE records SET record = x'ffff' WHERE sequence = {sequence}")
    async with studio(tmp_path) as r:
        page = await terminal.open(f"{r.url}/pit")
        await expect(page.locator(".tile")).to_contain_text("Damaged")
        await expect(page.get_by_label("Damaged tables")).to_contain_text(
            re.compile(f"record {sequence} .*cutcard audit salvage")
        )
        await page.goto(f"{r.url}/recall")
        await expect(page.get_by_role("table")).to_contain_text("Damaged")


async def test_the_pit_names_damage_in_the_past_of_a_table_that_plays_on(terminal, tmp_path):
    async with studio(tmp_path) as r:
        await r.open_table()
        sequence = (await r.play_round(r.reader)).last_sequence
        tamper(str(tmp_path / "data"), f"UPDATE records SET record = x'ffff' WHERE sequence = {sequence}")
        await refused(r.call("WatchTable", after_sequence=0).read())
        page = await terminal.open(f"{r.url}/pit")
        await expect(page.get_by_label("Damaged tables")).to_contain_text(
            re.compile(f"Plays on, but .*record {sequence} ")
        )
        await expect(page.locator(".tile")).not_to_contain_text("Damaged")


async def test_a_parked_win_is_listed_and_sent_again_from_the_pit(terminal, tmp_path):
    make_key(key := tmp_path / "wallet.pem")
    listen = f"127.0.0.1:{free_port()}"
    wallet = partial(ReferenceWallet, key, listen=listen, opening_balance=100)
    settings = {"url": f"http://{listen}", "key": str(key), "timeout_ms": 30_000}
    async with studio(tmp_path, wallet=settings) as r:
        async with wallet(tmp_path / "books.db"):
            await r.open_table()
            await r.call("RegisterPlayer", player="p1", wallet_token="good")
            await r.bet()
            await r.act("close_betting")
            await r.due(pb.DUE_KIND_CARD)
        # Without its books the wallet has never heard of the stake, so it refuses the win.
        async with wallet():
            await r.deal(r.reader, "Ts 9d Kh 8c")
            await r.decide("stand")
            pit = await terminal.open(f"{r.url}/pit")
            await r.act("reveal")
            await r.act("end")
            await expect(pit.get_by_label("Parked transfers")).to_contain_text("Win of 20.00 EUR for p1")
            await expect(pit.locator(".tile")).to_contain_text("1 parked")
            await expect(button(pit, "1 Parked")).to_be_visible()
            form = await preview(pit, "Resolve", {"What becomes of it": "again"})
            await expect(form).to_contain_text(re.compile("20.00.EUR for p1.*does not know the stake"))
            await button(form, "Confirm").click()
            await expect(pit.locator(".notice.bad")).to_contain_text("refused, and parked again")
            assert await pit.locator(".notice.bad").evaluate(IS_ON_TOP)
            await expect(pit.locator("body")).not_to_contain_text("RS_ERROR")
        async with wallet(tmp_path / "books.db"):
            await rule(pit, "Resolve", {"What becomes of it": "again"})
            await expect(pit.locator(".notice.good")).to_contain_text("the wallet has taken it")
            await expect(pit.get_by_label("Parked transfers")).to_be_hidden()
            assert (await r.call("GetBalance", player="p1", currency="EUR")).balance == 11_000


async def test_the_pit_puts_the_halted_first_among_200_tables(terminal, tmp_path):
    tables = {f"t{number}": {"reader": {"agent": True}} for number in range(1, 201)}
    async with studio(tmp_path, tables=tables) as r:
        pit = await terminal.open(f"{r.url}/pit")
        await expect(pit.locator(".tile")).to_have_count(200)
        for table in ("t170", "t9"):
            await r.rule(table, halt=pb.Ruling.Simple())
        await expect(pit).to_have_title(re.compile("^2 halted"))
        assert (await pit.locator(".tile b.name").all_inner_texts())[:5] == ["t170", "t9", "t1", "t2", "t3"]
        await pit.get_by_label("Filter by table").fill("T17")
        await expect(pit.locator(".tile")).to_have_count(11)
        await button(pit, "2 Halted").click()
        await expect(pit.locator(".tile b.name")).to_have_text(["t170"])
