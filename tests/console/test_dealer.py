"""The dealer's screen, in a real browser against one real `cutcard serve`. Each test has its own table."""

import asyncio
import re
from contextlib import ExitStack
from functools import partialmethod
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import expect

from cutcard import v1 as pb
from cutcard.sim.process import ServeProcess
from cutcard.table import CODES
from cutcard.wording.catalogues import Languages
from cutcard_drivers.emulator import EmulatedReader
from tests.console.obedient_dealer import ObedientDealer
from tests.console.terminal import button, headline
from tests.rig import Remote

pytestmark = pytest.mark.asyncio(loop_scope="module")

CHIPS = "dealer_entry = true"
FOUR_HANDS = '{max_hands = 4, split_deal = "one_at_a_time", double_after_split = true, free_split = true}'
MISFITS = Path(__file__).with_name("misfits.js").read_text()
LANGUAGES = Languages.find().tags
TABLES = {
    "burn": 'rules = {decks = 1, hole_card = "peek_ace_ten", stray_card = "burn"}',
    "next-card": 'rules = {decks = 1, hole_card = "peek_ace_ten", stray_card = "next_card"}',
    "reload": "",
    "twice": CHIPS,
    "chips": CHIPS,
    "handover": "",
    "cut-card": "",
    "misread": "",
    "unplugged": "",
    "common": 'rules = {preset = "unlimited"}',
    "behind": 'rules = {preset = "classic"}',
    **{f"fit-{tag.lower()}": f"{CHIPS}\nrules = {FOUR_HANDS}" for tag in LANGUAGES},
}
CONFIG = """
listen = "127.0.0.1:0"
metrics = "off"
http = "127.0.0.1:0"
data = "data"
simulated = true
grace_ms = 10
[defaults]
burn_cards = 0
allow_player_edge = true
timers = {betting_ms = 0, offers_ms = 0, decision_ms = 0, overdue_ms = 0, idle_seat_ms = 0}
"""


class Table(Remote):
    """Calls that all go to one table."""

    def __init__(self, serve, name, reader):
        super().__init__(serve.address)
        self.name, self.reader, self.url = name, reader, serve.http

    def call(self, method, request=None, **fields):
        return super().call(method, request, **fields | {"table": self.name})

    async def draw(self, cards):
        await self.deal(self.reader, cards)

    chip_bet = partialmethod(Remote.bet, player="", by_dealer=True)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def served(tmp_path_factory):
    with ExitStack() as stack:
        readers = {name: stack.enter_context(EmulatedReader("beetek")) for name in TABLES}
        config = CONFIG + "".join(
            f'[tables.{name}]\nreader = {{protocol = "beetek", port = "{readers[name].address}"}}\n{own}\n'
            for name, own in TABLES.items()
        )
        yield (
            await stack.enter_context(ServeProcess(config, tmp_path_factory.mktemp("serve"))).start(),
            readers,
        )


@pytest_asyncio.fixture(loop_scope="module")
async def sit(served, terminal):
    """`await sit(name)` opens that table, and gives it with the dealer's page."""
    serve, readers = served
    tables = []

    async def sit(name):
        tables.append(table := Table(serve, name, readers[name]))
        await table.open_table()
        page = await terminal.open(f"{table.url}/dealer?table={name}")
        await expect(page.locator(".prompt")).to_be_visible()
        return table, page

    yield sit
    for table in tables:
        await table.channel.close()


# Each round's shoe, and its slips: `at Peek: draw` draws a card when the banner first says "Peek".
# The players and the supervisor act before the dealer next looks at the screen.
ROUNDS = [
    ("Ts 9d 2h 8c 3s 4s", "at Seat 1 decides: draw hit"),
    ("8s 9d 8h Tc 3s 4s 5s", "at Seat 1 decides: draw split"),
    ("Ts 9d Th 7c 3s 4s 5s", "at Seat 1 decides: draw stand; at End the round: Reveal draw"),
    ("Ts Kd 2h 8c 3s 4s", "at Peek: draw Peek hit; at Seat 1 decides: Peek End"),
    ("Ts 9d Th 2c 3s 4s", "at Reveal: draw Reveal; at Card to dealer: End"),
    ("Ts 9d Th 8c 3s", "at Reveal: draw Reveal"),
    ("2c Ts 9d Th 8c", "at Bets: draw; at Bets: close"),
    ("Ts 9d 2h 8c 3s 4s 5s", "at Seat 1 decides: draw draw; at Halted: resume; at Seat 1 decides: hit"),
    ("Ts 9d 2h 5s 8c", "at Card to dealer: misread draw draw draw; at Halted: key deal,burn,deal"),
    ("Ts 9d Ts Th 8c", "at Card to dealer: misread; at Halted: resume; at Halted: resume"),
    ("Ts 9d Th 8c", "at Seat 1 decides: Reveal; at Halted: resume"),
    ("Ts 9d Th 8c", "at Card to dealer: unseen; at Halted: key resume"),
]
# An empty shoe ends in a void, and only an RFID reader shows the others. tests/table has their orders.
NOT_MADE = {"shoe_empty", "returned_card", "foreign_card"}


async def happen(what, dealer, table):
    if what in ("draw", "misread"):
        await dealer.draw(misread=what == "misread")
    elif what == "unseen":
        await dealer.draw_unseen()
    elif what in ("hit", "stand", "split"):
        await table.decide(what)
        if what == "split":
            dealer.felt[1, 2].append(dealer.felt[1, 1].pop())
    elif what == "close":
        await table.act("close_betting")
    elif what == "key":
        await table.rule(key_card={"card": dealer.unread})
    elif what == "resume" or "," in what:
        queued = [each.read for each in (await table.state()).queued if not each.keyed]
        fates = (pb.Fate.Value(f"FATE_{fate.upper()}") for fate in what.split(","))
        await table.rule(resume={"reads": dict(zip(queued, fates, strict=False))})
    else:
        await dealer.press(what)


@pytest.mark.parametrize("rule", ["burn", "next-card"])
async def test_a_dealer_who_obeys_the_banner_ends_every_slip_with_the_tables_felt(sit, rule):
    table, page = await sit(rule)
    made = set()
    for shoe, story in ROUNDS:
        dealer = ObedientDealer(page, table, shoe)
        slips = [part.strip().removeprefix("at ").split(": ") for part in story.split(";")]
        await table.call("ChangeShoe")
        await table.bet()
        if slips[0][0] != "Bets":
            await table.act("close_betting")
        while True:
            shown, orders = await dealer.banner()
            if slips and shown.startswith(slips[0][0]):
                for what in slips.pop(0)[1].split():
                    await happen(what, dealer, table)
            elif shown == "End the round":
                break
            elif not await dealer.obey(shown, orders):
                assert shown.endswith("decides"), (story, shown)
                await table.decide("stand")
        state = await table.state()
        dealer.check_against(state)
        assert slips == [], story
        made |= {slip.code for slip in state.irregularities}
        await dealer.press("End")
    assert made == set(CODES) - NOT_MADE


async def test_an_order_outlasts_a_reload_until_it_is_done_and_never_comes_back(sit):
    table, page = await sit("reload")
    await table.bet()
    await table.act("close_betting")
    await table.draw("Ts 9d 2h 8c 3s")
    await table.decide("hit")
    for _ in range(2):
        await expect(page.locator(".prompt")).to_contain_text(
            "Irregularity · Early drawBurn that card: no card was due.Next: Card to seat 1"
        )
        await expect(page.locator(".felt .active")).to_have_count(0)
        await page.reload()
    await button(page, "Done").click()
    await headline(page, "Card to seat 1")
    await page.reload()
    await headline(page, "Card to seat 1")
    await expect(page.locator(".prompt")).not_to_contain_text("Burn")
    await table.draw("4s 5s")
    await headline(page, "Halted: early draw")
    assert (await page.locator(".prompt").inner_text()).count("second stray") == 1


async def test_a_key_pressed_twice_acts_once_though_the_table_has_moved_on(sit):
    table, page = await sit("twice")
    for seat in (1, 2):
        await table.chip_bet(seat)
    await table.act("close_betting")
    await table.draw("Ts 2s 9d Th 3s 8c")
    await headline(page, "Seat 1 decides")
    # The test runs the page's clock, so the presses are 200 ms apart however busy the machine is.
    await page.clock.install(time=0)
    await page.clock.pause_at(2)

    async def press_twice(key, then):
        await page.keyboard.press(key)
        await page.clock.run_for(100)
        await headline(page, then)
        await page.clock.run_for(100)
        await page.keyboard.press(key)
        await page.clock.run_for(1000)

    await press_twice("s", "Seat 2 decides")
    await table.decide("hit", player="", by_dealer=True)
    await table.draw("Kd")
    await table.decide("stand", player="", by_dealer=True)
    await table.act("reveal")
    await headline(page, "End the round")
    await press_twice("e", "Take and pay")
    await table.chip_bet(1)
    await expect(page.get_by_label("Seat 1", exact=True)).to_contain_text("10.00 EUR")
    await expect(button(page, "End")).to_be_disabled()
    state = await table.state()
    assert (state.irregularities, state.last_result.seats[1].hands[0].total) == ([], 15)


async def test_insurance_can_be_undone_and_each_wager_is_taken_or_paid(sit):
    table, page = await sit("chips")
    await table.chip_bet(1, 2000)
    await table.chip_bet(2, 2000, side_bets=[{"name": "perfect_pairs", "amount": 1000}])
    await table.act("close_betting")
    await table.draw("Ts 9s As 8h 9h Kc")
    first, second = (page.get_by_label(f"Offers to seat {seat}") for seat in (1, 2))
    await button(second, "Insurance").click()
    await button(second, "Undo: Insurance").click()
    await expect(button(second, "Insurance")).to_be_visible()
    await expect(page.get_by_label("Seat 2", exact=True)).not_to_contain_text("Insurance")
    await button(first, "Insurance").click()
    for act in ("Close offers", "Peek", "Reveal", "End"):
        await expect(button(first, "Insurance")).to_be_hidden()
        await expect(
            page.locator(".action.due" if act != "Close offers" else ".action.minor.open")
        ).to_contain_text(act)
        await button(page, act).click()
    await headline(page, "Take and pay the chips")
    await table.chip_bet(1)
    await page.reload()
    await expect(page.get_by_label("Chips of seat 1").get_by_role("listitem")).to_have_text(
        ["Bet Take 20.00", "Insurance Pay 20.00"]
    )
    await expect(page.get_by_label("Chips of seat 2").get_by_role("listitem")).to_have_text(
        ["Bet Take 20.00", "Perfect Pairs Pay 60.00"]
    )
    await page.keyboard.press("g")
    await headline(page, "Bets are open")
    await expect(page.get_by_label("Chips to take and pay")).to_be_hidden()


async def test_a_handover_in_mid_round_is_shown_as_waiting(sit):
    table, page = await sit("handover")
    await table.bet()
    await button(page, "Change dealer").click()
    await page.get_by_label("Dealer’s name").fill("Aino")
    await page.keyboard.press("Enter")
    await expect(page.locator(".bar")).to_contain_text(
        re.compile("dealer-1.*Aino takes over after this round")
    )
    await table.call("CancelBet", round=(await table.state()).round, seat=1, player="p1")
    await expect(page.locator(".bar")).not_to_contain_text(re.compile("dealer-1|takes over"))


async def test_the_cut_card_can_be_undone_and_the_shoe_dialog_is_only_for_an_early_change(sit):
    table, page = await sit("cut-card")
    shoe = (await table.state()).shoe.shoe
    await page.keyboard.press("c")
    await headline(page, "Change the shoe")
    await button(page, "Undo cut card").click()
    await headline(page, "Bets are open")
    assert (await table.state()).shoe.shoe == shoe
    await button(page, "New shoe").click()
    await expect(page.get_by_role("dialog")).to_contain_text("The cut card has not come out")
    await page.keyboard.press("Escape")
    await table.act("cut_card")
    await table.call("SignOut")
    await headline(page, "Dealer needed")
    await button(page, "New shoe").click()
    await expect(page.locator(".bar")).to_contain_text("0% dealt")


async def test_a_misread_asks_nothing_of_the_dealer_that_only_a_supervisor_can_do(sit):
    table, page = await sit("misread")
    await table.bet()
    await table.act("close_betting")
    table.reader.misread()
    await expect(page.locator(".prompt")).to_have_text(
        "STOPHalted: misreadKeep the unread card apart, for the supervisor."
        "Stop dealing and wait for the supervisor."
    )


async def test_no_card_is_asked_for_while_the_reader_is_down(sit):
    table, page = await sit("unplugged")
    await ObedientDealer(page, table, "").cable(plugged=False)
    await table.bet()
    await table.act("close_betting")
    await expect(page.locator(".prompt")).to_have_text("Draw no cardThe reader is down. Call the supervisor.")


@pytest.mark.parametrize("name", ["nowhere", "<b>not an id</b>"])
async def test_an_unknown_table_is_not_a_lost_connection(served, terminal, name):
    page = await terminal.open(f"{served[0].http}/dealer?table={name}")
    await expect(page.get_by_role("alert")).to_have_text(f"✕ There is no table “{name}” for you here.")
    await expect(page.locator(".top")).to_contain_text("Connected")
    await page.get_by_role("link", name="Choose another table").click()
    await expect(page.locator(".door")).to_have_count(len(TABLES))


async def test_a_common_hand_shows_its_cards_who_is_deciding_and_whether_a_card_is_due(sit):
    table, page = await sit("common")
    for player in ("p1", "p2", "p3"):
        await table.bet(0, player=player)
    await button(page, "Close betting").click()
    await headline(page, "Card to the players")
    await table.draw("Ts 9d 2h 8c")
    await headline(page, "No card yet")
    for player, choice, left in (("p1", "hit", 3), ("p2", "stand", 2), ("p3", "hit", 1)):
        await expect(page.locator(".prompt")).to_contain_text(f"{left} still deciding")
        await table.decide(choice, player)
    await headline(page, "Card to the players")
    await expect(page.locator(".paths li")).to_have_text(["122 playerstakes the card", "121 player"])
    await table.draw("5s")
    await expect(page.get_by_label("Common cards").get_by_role("img")).to_have_count(3)
    await expect(page.locator(".prompt")).to_contain_text("2 still deciding")


async def test_bets_behind_are_counted_under_their_seat(sit):
    table, page = await sit("behind")
    await table.bet(3)
    await asyncio.gather(*(table.bet(3, player=player, behind={}) for player in ("p2", "p3")))
    await expect(page.get_by_label("Seat 3", exact=True)).to_contain_text("10.00 EUR+2 behind")


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_fullest_screen_fits_a_tablet_in_every_language(sit, language):
    table, page = await sit(f"fit-{language.lower()}")
    await page.evaluate("tag => localStorage.setItem('language', tag)", language)
    await page.reload()
    await expect(page.locator("html")).to_have_attribute("lang", language)

    async def fits():
        sequence = (await table.state()).sequence
        await expect(page.locator(".station")).to_have_attribute("data-sequence", str(sequence))
        for width, height in ((1024, 768), (768, 1024)):
            await page.set_viewport_size({"width": width, "height": height})
            assert await page.evaluate(MISFITS) == [], width

    async def play(choice, cards=""):
        await table.decide(choice, player="", by_dealer=True)
        await table.draw(cards)

    side_bets = [{"name": name, "amount": 1000} for name in ("perfect_pairs", "21+3")]
    for seat in (1, 2, 4):
        await table.chip_bet(seat, 25_000, side_bets=side_bets)
    await table.act("close_betting")
    await table.draw("8s Ts 9s Ad 8h 7h 9h 6c")
    round = (await table.state()).round
    for seat in (1, 4):
        await table.call("AnswerOffer", round=round, seat=seat, offer=pb.OFFER_INSURANCE, by_dealer=True)
    await fits()
    await table.act("close_offers")
    await table.act("peek")
    for rank in "89":
        for card in (f"{rank}d", f"{rank}c", "2s"):
            await play("split", card)
        await play("double", "Kd")
        await table.draw("2d")
        for card in ("2h", "3c", "Qs"):
            await play("hit", card)
        for card in ("As", "Th"):
            await table.draw(card)
            await play("stand")
        if rank == "8":
            await play("stand")
    await table.act("reveal")
    await table.draw("5d")
    await fits()
    await table.act("end")
    await fits()
