"""A dealer with real cards in hand, who knows of the table only what the banner says."""

import re
from collections import defaultdict

from cutcard import v1 as pb
from tests.console.terminal import button
from tests.rig import until

DEALER = 0
BUTTONS = {"Peek": "Peek", "Reveal": "Reveal", "End the round": "End"}

READ_BANNER = """async (sequence) => {
  while (document.querySelector(".station").dataset.sequence !== sequence)
    await new Promise((resolve) => setTimeout(resolve, 5));
  const texts = (selector) => [...document.querySelectorAll(`.prompt ${selector}`)].map((e) => e.innerText);
  return [texts("h1")[0], texts("li"), texts("button span").includes("Done")];
}"""


class ObedientDealer:
    def __init__(self, page, table, shoe):
        self.page, self.table, self.shoe = page, table, shoe.split()
        # The cards on each seat's hands, and those that are out of the shoe and on none.
        self.felt = defaultdict(list)
        self.in_hand, self.burned = [], []
        self.held = self.unread = None

    async def banner(self):
        """The headline and the orders, once the page has caught up with the table."""
        sequence = (await self.table.state()).sequence
        headline, orders, has_done = await self.page.evaluate(READ_BANNER, str(sequence))
        return headline, orders or [headline] * has_done

    async def press(self, name):
        async with self.page.expect_response("**/api/DealerService/*"):
            await button(self.page, name).click()

    async def draw(self, *, misread=False):
        card = self.shoe.pop(0)
        await self._scan(None if misread else card)
        if misread:
            self.unread = card
        else:
            self.in_hand.append(card)

    async def draw_unseen(self):
        """The cable is out while a card is drawn."""
        await self.cable(plugged=False)
        self.unread = self.shoe.pop(0)
        await self.cable(plugged=True)
        assert "keep it apart" in (await self.banner())[1][0]

    async def cable(self, *, plugged):
        before = (await self.table.state()).sequence
        self.table.reader.replug() if plugged else self.table.reader.unplug()

        async def noticed():
            state = await self.table.state()
            return state.reader_up == plugged and state.sequence > before

        await until(noticed, "the table to notice the cable")

    async def obey(self, headline, orders):
        """Does one thing. False if the banner asks for nothing."""
        if orders := [order for order in orders if not self._waits_for_supervisor(headline, order)]:
            for order in orders:
                await self._carry_out(order)
            if orders != ["Scan the unread card again."]:
                await self.press("Done")
        elif re.match("Card to|Hole card", headline):
            assert (self.in_hand, self.held, self.unread) == ([], None, None), "a card was left in hand"
            await self.draw()
            self._last_dealt_to = self.felt[_place(headline)]
            self._last_dealt_to.append(self.in_hand.pop())
        elif headline in BUTTONS:
            await self.press(BUTTONS[headline])
        else:
            return False
        return True

    def _waits_for_supervisor(self, headline, order):
        kept = "Keep the (unread|.*waiting) card|Hand that|If you drew a card that is not on the screen"
        return headline.startswith("Halted") and re.match(kept, order)

    async def _carry_out(self, order):
        if order.startswith("Burn"):
            self.burned.append(self._take(order))
        elif order.startswith("Give"):
            self.felt[_place(order)].append(self._take(order))
        elif order.startswith("Keep"):
            self.held = self._take(order)
        elif order.startswith("Hand that card"):
            self._last_dealt_to.pop()
        elif order.startswith("Scan"):
            card, place = self._take(order), _place(await self.page.locator(".prompt .next").inner_text())
            await self._scan(card)
            self.felt[place].append(card)
        else:
            assert re.match("Leave the hole card|No card is|The round is not over", order), order

    def _take(self, order):
        if "held card" in order and self.held:
            card, self.held = self.held, None
        elif re.search("keyed in|unread", order):
            card, self.unread = self.unread, None
        else:
            card = self.in_hand.pop(0)
        return card

    async def _scan(self, card):
        before = (await self.table.state()).sequence
        self.table.reader.present(card) if card else self.table.reader.misread()

        async def judged():
            return (await self.table.state()).sequence > before

        await until(judged, "the table to judge the card")

    def check_against(self, state):
        """With the round played out, the real felt must be the table's, card for card."""
        hands = {(seat.seat, n): list(h.cards) for seat in state.seats for n, h in enumerate(seat.hands, 1)}
        hands[DEALER, 1] = list(state.dealer_hand.cards)
        assert dict(self.felt) == hands, (self.felt, hands)
        assert (self.in_hand, self.held, self.unread) == ([], None, None), "a card was left in hand"
        assert [aside.fate for aside in state.set_aside] == [pb.FATE_BURN] * len(self.burned)


def _place(words):
    seat, hand = (re.search(rf"{name} (\d)", words) for name in ("seat", "hand"))
    return int(seat[1]) if seat else DEALER, int(hand[1]) if hand else 1
