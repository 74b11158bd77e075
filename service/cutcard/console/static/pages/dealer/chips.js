// What to take and pay on each wager, under its seat, for as long as the table's order to settle stands.

import { wagerTitle } from "../../table/side-bets.js";
import { h } from "../../ui/dom.js";
import { amount, money } from "../../wording/money.js";
import { say } from "../../wording/say.js";

const ON_A_HAND = /_(BET|DOUBLE|SPLIT)$/;

function lineView(chips, isSplit, settings) {
  const net = BigInt(chips.net);
  const wager = wagerTitle(chips);
  const sum = (settings.limits.length > 1 ? money : amount)(net < 0n ? -net : net, chips);
  const onHand = isSplit && !chips.sideBet && ON_A_HAND.test(chips.kind);
  return h(
    "li",
    { class: net > 0n ? "pay" : net < 0n && "take" },
    h("span", onHand ? say("chips-on-hand", { wager, hand: chips.hand }) : wager),
    " ",
    h("b", net ? say(net > 0n ? "chips-pay" : "chips-take", { amount: sum }) : say("chips-leave")),
  );
}

export function chipsView({ due, settings }) {
  const all = due?.orders.flatMap((order) => order.chips) ?? [];
  const seatView = (seat) => {
    const own = all.filter((chips) => chips.seat === seat);
    const isSplit = own.some(({ hand }) => hand > 1);
    return h(
      "div",
      {
        key: seat,
        style: `grid-column: ${seat}`,
        role: "group",
        "aria-label": say("chips-of-seat", { seat }),
      },
      h("b", say("felt-seat", { seat })),
      h(
        "ul",
        own.map((chips) => lineView(chips, isSplit, settings)),
      ),
    );
  };
  const seats = [...new Set(all.map(({ seat }) => seat))];
  return seats.length > 0 && h("section.by-seat.settle", { "aria-label": say("chips") }, seats.map(seatView));
}
