// The pit view's panel for one table: its felt, its halt and its rulings.

import { hasRole } from "../../bridge/api.js";
import { serviceTimeMs } from "../../bridge/link.js";
import { effectView, proposalButtons, settledRulings, tableRulings } from "../../rulings/rulings.js";
import { liveFelt } from "../../table/felt.js";
import { comingBadge, readerBadge, rulesButton, shoeView } from "../../table/live-table.js";
import { button, fact } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { codeWords, count, duration, tableName } from "../../wording/words.js";

const haltView = ({ halt, queued }) =>
  h(
    "div.callout.bad",
    h(
      "h3",
      `■ Halted for ${duration(serviceTimeMs() - halt.sinceMs)}: ${codeWords(halt.code).toLowerCase()}`,
    ),
    halt.causes.map(({ text, supervisor, reason }) =>
      h("p", text, supervisor && [" ", h("bdi", supervisor), ": ", h("q", reason)]),
    ),
    queued.length > 0 && h("p", h("b", `${count(queued.length, "card")} drawn since, waiting for you.`)),
  );

const proposalView = (table, proposal) =>
  h(
    "div.callout.warn",
    { key: proposal.id },
    h("h3", "▲ Waiting for a second supervisor"),
    h("p", h("bdi", proposal.ruling.supervisor), " proposes it: ", h("q", proposal.ruling.reason)),
    effectView({ ...proposal.effect, needsSecondSupervisor: false }),
    hasRole("SUPERVISOR") && h("div.row", proposalButtons(table, proposal)),
  );

export function tablePanel(current, close) {
  const state = current();
  const { table, lastResult } = state;
  const ruling = hasRole("SUPERVISOR") && state.due;
  return h(
    "section.panel.table-panel",
    { key: table, "aria-label": `Table ${tableName(state)}` },
    h(
      "header",
      h("h2", tableName(state)),
      readerBadge(state),
      comingBadge(state),
      h("div.tools", rulesButton(state), button("✕", close, { "aria-label": "Close the panel" })),
    ),
    state.halt ? haltView(state) : h("p.due-text", state.due?.text ?? "No node runs this table just now."),
    state.proposals.map((proposal) => proposalView(table, proposal)),
    ruling && h("div.rulings", { role: "group", "aria-label": "Rulings" }, tableRulings(current)),
    liveFelt(state),
    h(
      "dl.facts",
      fact("Dealer", state.dealer || "Nobody"),
      fact("Round", state.round || "None"),
      fact("Shoe", shoeView(state.shoe)),
      state.node && fact("Node", state.node),
    ),
    state.irregularities.length > 0 && [
      h("h3", "Slips since the last round"),
      h(
        "ul.log",
        state.irregularities.map(({ code, text }) => h("li", h("b", codeWords(code)), h("span", text))),
      ),
    ],
    lastResult && [
      h("h3", "Last round"),
      h(
        "div.rulings",
        h("a.button", { href: `/recall?round=${lastResult.round}` }, "Recall it"),
        ruling && settledRulings(table, lastResult),
      ),
    ],
  );
}
