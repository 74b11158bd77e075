// The latest irregularities, halts and rulings: those in the journal, and then those that the stream brings.

import { call } from "../../bridge/api.js";
import { rulingView } from "../../rulings/rulings.js";
import { empty } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { clockTime, dateTime, irregularityName } from "../../wording/words.js";
import { transferName } from "./parked.js";

const MAX_KEPT = 500;
const MAX_SHOWN = 50;

const because = ({ reason }) => say("pit-feed-reason", { reason });

function rulingItem({ ruling, effect, approvedBy, failed }) {
  const by = ruling.supervisor;
  const title = approvedBy
    ? say("pit-feed-approved-ruling", { by, approver: approvedBy })
    : say("pit-feed-ruling", { by });
  return [failed ? say("pit-feed-failed", { by }) : title, ...effect.lines, because(ruling)];
}

// Each gives a title and some sentences. What to do about a halt goes out of date, so only the panel says it.
const ITEMS = {
  irregularity: ({ code, text, halts, dealer }) => [
    irregularityName(code),
    !halts && text,
    dealer && say("pit-feed-dealer", { dealer }),
  ],
  halted: ({ code }) => [say("pit-feed-halted", { cause: irregularityName(code) })],
  haltExtended: ({ causes }) => [
    say("pit-feed-still-halted", { cause: irregularityName(causes.at(-1).code) }),
  ],
  rulingMade: rulingItem,
  rulingProposed: ({ id, ruling, effect }) => [
    say("pit-feed-proposal", { proposal: id, by: ruling.supervisor }),
    ...effect.lines,
    because(ruling),
  ],
  proposalClosed: (closed) => [
    say("pit-feed-answer", { outcome: closed.outcome, by: closed.supervisor }),
    closed.text,
    closed.supervisor && because(closed),
  ],
  transferParked: ({ transfer }) => [say("pit-feed-parked"), transferName(transfer)],
  transferOutcome: ({ transfer }) => [say("pit-feed-taken"), transferName(transfer)],
};

const when = (timeMs) =>
  new Date(Number(timeMs)).toDateString() === new Date().toDateString()
    ? clockTime(timeMs)
    : dateTime(timeMs);

export class Feed {
  // Newest first.
  #updates = [];

  add(updates) {
    if (!updates.length) return;
    const known = new Map(
      [...this.#updates, ...updates].map((each) => [`${each.table}/${each.sequence}`, each]),
    );
    this.#updates = [...known.values()]
      .sort((a, b) => b.timeMs - a.timeMs || b.sequence - a.sequence)
      .slice(0, MAX_KEPT);
  }

  // One table's past is read further back than that of all.
  async load(table = "") {
    const past = await call("PitService/ListIncidents", { table }).catch(() => null);
    this.add(past?.updates ?? []);
    redraw();
  }

  view(only, titleOf) {
    const items = this.#updates
      .filter(({ table }) => !only || table === only)
      .flatMap((update) => update.events.toReversed().map((event) => ({ ...update, event })))
      .slice(0, MAX_SHOWN);
    const itemView = ({ table, timeMs, event }) => {
      const [[kind, about]] = Object.entries(event);
      const [title, ...sentences] = ITEMS[kind](about);
      return h(
        "li",
        h("small", `${when(timeMs)} · ${titleOf(table)}`),
        h("b", title),
        about.ruling && rulingView(about.ruling),
        h("span", sentences.filter(Boolean).join(" ")),
      );
    };
    return h(
      "section.panel.news",
      { "aria-label": say("pit-feed") },
      h("h2", say("pit-feed")),
      !items.length && empty(say("pit-feed-empty")),
      h("ul.log", items.map(itemView)),
    );
  }
}
