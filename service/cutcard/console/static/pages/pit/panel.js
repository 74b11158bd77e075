// The pit view's panel for one table: its felt, its halt and its rulings.

import { call } from "../../bridge/api.js";
import { serviceTimeMs } from "../../bridge/link.js";
import { proposalView, settledRulings, tableRulings } from "../../rulings/rulings.js";
import { liveFelt } from "../../table/felt.js";
import { comingBadge, readerBadge, rulesButton, shoeView } from "../../table/live-table.js";
import { button, fact } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { duration, irregularityName, tableName } from "../../wording/words.js";

// The table's state, with the rulings that it offers.
export async function fetchDetail(table) {
  const [{ state }, { options }] = await Promise.all([
    call("TableService/GetTable", { table }),
    call("PitService/ListRulings", { table }),
  ]);
  return { ...state, options };
}

function haltView({ halt, queued }) {
  const keyed = queued.filter((card) => card.keyed).length;
  const time = duration(serviceTimeMs() - halt.sinceMs);
  return h(
    "div.callout.bad",
    h("h3", "■ ", say("pit-halt", { time, cause: irregularityName(halt.code) })),
    halt.causes.map(({ text, supervisor, reason }) =>
      h("p", text, supervisor && [" ", h("bdi", supervisor), ": ", h("q", reason)]),
    ),
    keyed > 0 && h("p", h("b", say("pit-keyed-waiting", { count: keyed }))),
    queued.length > keyed && h("p", h("b", say("pit-drawn-waiting", { count: queued.length - keyed }))),
  );
}

function runningView(current) {
  const state = current();
  const { lastResult, irregularities } = state;
  const scene = () => ({ ...current(), title: tableName(state), result: current().lastResult });
  return [
    state.halt ? haltView(state) : h("p.due-text", state.due.text),
    state.proposals.map((proposal) => proposalView(scene, proposal)),
    h("div.rulings", { role: "group", "aria-label": say("pit-rulings") }, tableRulings(scene)),
    liveFelt(state),
    h(
      "dl.facts",
      fact(say("pit-dealer"), state.dealer || say("pit-no-dealer")),
      fact(say("pit-round"), state.round || "–"),
      fact(say("pit-shoe"), shoeView(state.shoe)),
      state.node && fact(say("pit-node"), state.node),
      irregularities.length > 0 &&
        fact(say("pit-irregularities"), irregularities.map(({ code }) => irregularityName(code)).join(", ")),
    ),
    lastResult && [
      h("h3", say("pit-last-round")),
      h(
        "div.rulings",
        h("a.button", { href: `/recall?round=${lastResult.round}` }, say("pit-recall")),
        settledRulings(scene),
      ),
    ],
  ];
}

export function tablePanel(current, close) {
  const state = current();
  return h(
    "section.panel.table-panel",
    { key: state.table, "aria-label": say("pit-table", { title: tableName(state) }) },
    h(
      "header",
      h("h2", tableName(state)),
      state.due && [readerBadge(state), comingBadge(state)],
      h("div.tools", rulesButton(state), button("✕", close, { "aria-label": say("pit-close-panel") })),
    ),
    state.due ? runningView(current) : h("div.callout.bad", h("p", "■ ", say("link-no-node"))),
  );
}
