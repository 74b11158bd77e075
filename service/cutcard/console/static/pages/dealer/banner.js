// The banner: the table's orders if there are any, and else what is due. It works nothing out, and keeps nothing.

import { command, hasRole } from "../../bridge/api.js";
import { action, badge } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { dueName, headline, irregularityName } from "../../wording/words.js";

const mark = (text) => h("span.mark", { "aria-hidden": "true" }, h("b", text));

// The table would never hear of a card drawn now.
const mustNotDraw = ({ due, readerUp }) => due && !readerUp && ["card", "burn"].includes(dueName(due));

const dueLine = (state) => (mustNotDraw(state) ? say("banner-no-reader") : headline(state));

const orderList = (orders) =>
  h(
    "ol.orders",
    orders.map(({ text }) => h("li", text)),
  );

function doneButton(table, orders) {
  if (!orders.length || !hasRole("DEALER")) return null;
  const order = orders.at(-1).sequence;
  const done = () => command("DealerService/Act", { table, act: "ACT_DONE", order });
  return action(say("banner-done"), done, { shortcut: "G", about: order });
}

const haltBanner = ({ table, halt, due: { orders, text } }, help) =>
  h(
    "section.prompt.halt",
    { role: "alert" },
    mark(say("banner-stop")),
    h(
      "div",
      h("h1", say("banner-halted", { cause: irregularityName(halt.code).toLowerCase() })),
      orders.length > 0 && orderList(orders),
      h("p", orders.length ? say("banner-wait") : text),
    ),
    help,
    doneButton(
      table,
      orders.filter(({ kind }) => kind !== "ORDER_KIND_KEEP"),
    ),
  );

function ordersBanner(live) {
  const { table, due } = live.state;
  const slip = due.orders.findLast((order) => order.irregularity)?.irregularity;
  const routine = due.orders.every(({ kind }) => kind === "ORDER_KIND_SETTLE");
  return h(
    "section.prompt.ordered",
    { class: !routine && "slip", role: "alert" },
    !routine && mark("!"),
    h(
      "div",
      slip && h("p.kicker", say("banner-slip", { slip: irregularityName(slip) })),
      due.orders.length > 1
        ? [h("h1.small", say("banner-several")), orderList(due.orders)]
        : h("h1", due.orders[0].text),
      h("p.next", say("banner-next", { due: dueLine(live.state) })),
    ),
    live.timerView(),
    doneButton(table, due.orders),
  );
}

function dueBanner(live) {
  const { state } = live;
  const players = state.crowd?.deciding;
  const waits = mustNotDraw(state);
  const text = waits ? say("banner-no-reader-why") : state.due?.text;
  return h(
    "section.prompt",
    { class: (waits || state.overdue) && "late" },
    h("div", { "aria-live": "polite" }, h("h1", dueLine(state)), h("p", text)),
    players > 0 && badge("quiet", say("felt-deciding", { players })),
    state.setAside.some(({ fate }) => fate === "FATE_HOLD") && badge("warn", say("banner-card-held")),
    state.overdue && badge("warn", say("banner-overdue")),
    live.timerView(),
  );
}

export function bannerView(live, haltHelp) {
  if (live.state.halt) return haltBanner(live.state, haltHelp);
  return live.state.due?.orders.length ? ordersBanner(live) : dueBanner(live);
}
