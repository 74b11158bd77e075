// The tables' tiles, their order, and the counts that filter them. Each state here has `parked`, a count.

import { serviceTimeMs } from "../../bridge/link.js";
import { shoeView } from "../../table/live-table.js";
import { badge } from "../../ui/controls.js";
import { classes, h } from "../../ui/dom.js";
import { language, say } from "../../wording/say.js";
import { duration, headline, irregularityName, tableName, term } from "../../wording/words.js";

const CALM = 5;
const byName = new Intl.Collator(language, { numeric: true }).compare;

// Lower comes first. An irregularity or a slow card passes in seconds, so it marks a tile but does not move it.
function urgency(state) {
  if (state.halt || state.damage) return 0;
  if (state.proposals.length || state.parked) return 1;
  if (!state.due) return 2;
  if (state.status === "TABLE_STATUS_CLOSED") return CALM + 1;
  if (!state.readerUp) return 3;
  return state.due.kind === "DUE_KIND_SIGN_IN" ? 4 : CALM;
}

export const byUrgency = (a, b) =>
  urgency(a) - urgency(b) ||
  (a.halt && b.halt && a.halt.sinceMs - b.halt.sinceMs) ||
  byName(tableName(a), tableName(b));

// `weigh` gives a table's part of the count.
/** @type {{ label: string, weigh: (state: any) => unknown }[]} */
export const FILTERS = [
  { label: say("pit-count-tables"), weigh: () => true },
  { label: say("pit-count-halted"), weigh: (state) => Boolean(state.halt) },
  { label: say("pit-count-attention"), weigh: (state) => urgency(state) < CALM || state.overdue },
  { label: say("pit-count-proposals"), weigh: (state) => state.proposals.length },
  { label: say("pit-count-parked"), weigh: (state) => state.parked },
  { label: say("pit-count-readers"), weigh: (state) => Boolean(state.due) && !state.readerUp },
];

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Whatever the letter case and the accents.
export const matches = (state, typed) =>
  plain(`${state.table} ${state.title} ${state.dealer}`).includes(plain(typed.trim()));

function statusBadge(state) {
  if (state.damage) return badge("bad", say("pit-damaged"));
  if (!state.due) return badge("bad", say("pit-no-node"));
  if (state.halt)
    return badge("bad", say("pit-halted-for", { time: duration(serviceTimeMs() - state.halt.sinceMs) }));
  if (state.overdue) return badge("warn", say("pit-overdue"));
  if (state.irregularities.length) return badge("warn", say("pit-irregularity"));
  return badge("quiet", term(state.status));
}

const waitingView = ({ proposals, parked }) =>
  proposals.length + parked > 0 &&
  h(
    "span.badges",
    proposals.length > 0 && badge("warn", say("pit-proposals", { count: proposals.length })),
    parked > 0 && badge("warn", say("pit-parked", { count: parked })),
  );

const runningView = (state) => [
  h(
    "span.line",
    h("bdi.name", state.dealer || say("pit-no-dealer")),
    h(
      "span",
      say("pit-seats", { count: state.seats.length }),
      state.roundsPerHour > 0 && ` · ${say("pit-pace", { count: Math.round(state.roundsPerHour) })}`,
    ),
  ),
  h(
    "span.line",
    shoeView(state.shoe),
    state.readerUp ? h("span", "✓ ", say("pit-reader")) : badge("bad", say("pit-reader-down")),
  ),
];

export const tileView = (state, selected, select) =>
  h(
    "button.tile",
    {
      key: state.table,
      type: "button",
      class: classes({ halted: state.halt || state.damage }),
      "aria-pressed": String(selected),
      onclick: () => select(state.table),
    },
    h("span.line", h("b.name", tableName(state)), statusBadge(state)),
    h("span.doing", state.halt ? irregularityName(state.halt.code) : headline(state)),
    state.due && runningView(state),
    waitingView(state),
  );
