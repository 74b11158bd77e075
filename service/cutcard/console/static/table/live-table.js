// One table, followed live: its state, its timer and its latest slip.

import { call } from "../bridge/api.js";
import { link, watch } from "../bridge/link.js";
import { attempt, badge, button, fact } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { money } from "../wording/money.js";
import { enumWords, tableName } from "../wording/words.js";
import { sideBetsIn } from "./side-bets.js";

// A slip stays up for this long even if play has moved on, and for as long as it has not.
const SLIP_MS = 10_000;
const TIMER_FOR = {
  DUE_KIND_BETS: "bettingMs",
  DUE_KIND_OFFERS: "offersMs",
  DUE_KIND_DECISION: "decisionMs",
};

export class LiveTable {
  state = null;
  #stateAtMs = 0;
  #slip = null;

  constructor(table, { player = "", onEvent = null } = {}) {
    watch([table], (batch, first) => this.#receive(batch, first, onEvent), { player });
  }

  #receive({ updates, states }, first, onEvent) {
    const events = updates.flatMap((update) => update.events);
    let slip = events.findLast((event) => event.irregularity)?.irregularity;
    const state = states.at(-1);
    if (state) {
      const missed =
        first && JSON.stringify(state.irregularities) !== JSON.stringify(this.state?.irregularities);
      if (missed) slip ??= state.irregularities.at(-1);
      this.state = state;
      this.#stateAtMs = performance.now();
    }
    if (slip) this.#slip = { ...slip, atMs: performance.now() };
    // The state that includes a slip may come a batch after it.
    if (state && this.#slip) this.#slip.prompt ??= state.due?.prompt;
    if (events.some((event) => event.resumed)) this.#slip = null;
    if (onEvent) events.forEach(onEvent);
  }

  get slip() {
    const slip = this.#slip;
    if (!slip || slip.halts) return null;
    const movedOn = slip.prompt !== undefined && slip.prompt !== this.state.due?.prompt;
    return movedOn && performance.now() - slip.atMs > SLIP_MS ? null : { ...slip, movedOn };
  }

  dismissSlip() {
    this.#slip = null;
  }

  timerView() {
    const { due, settings, timeLeftMs } = this.state;
    if (!link.up || !due || due.deadlineMs === "0") return null;
    const leftMs = Math.max(0, timeLeftMs - (performance.now() - this.#stateAtMs));
    const share = Math.min(1, leftMs / (settings.timers[TIMER_FOR[due.kind] ?? "walletMs"] || 1));
    if (leftMs > 0) tickSoon();
    return h(
      "div.timer",
      {
        role: "timer",
        "aria-label": "Seconds left",
        class: leftMs < 4000 && "short",
        style: `--share: ${share}`,
      },
      h("b", Math.ceil(leftMs / 1000)),
    );
  }
}

let ticking = false;

function tickSoon() {
  if (ticking) return;
  ticking = true;
  setTimeout(() => {
    ticking = false;
    redraw();
  }, 100);
}

export function shoeView(shoe) {
  if (!shoe?.decks) return h("span.muted", "No shoe");
  if (shoe.continuous) return h("span.shoe", "Continuous shuffler");
  const percent = Math.round((100 * shoe.drawn) / (52 * shoe.decks));
  return h(
    "span.shoe",
    { title: `${shoe.drawn} of ${52 * shoe.decks} cards drawn` },
    h("span.meter", { "aria-hidden": "true" }, h("span", { style: `width: ${percent}%` })),
    shoe.cutCardOut ? "Cut card out" : `${percent}% dealt`,
  );
}

export const readerBadge = (state) =>
  state.readerUp ? badge("good", "Reader up") : badge("bad", "Reader down");

export function comingBadge({ status, nextStatus }) {
  const coming = nextStatus !== status && nextStatus !== "TABLE_STATUS_UNSPECIFIED";
  return coming && badge("warn", `${enumWords(nextStatus)} after this round`);
}

async function showRules(state) {
  const { paragraphs, sideBets } = await call("TableService/GetRules", { table: state.table });
  const range = (low, high, currency) => `${money(low, currency)} to ${money(high, currency)}`;
  const list = (items) =>
    h(
      "ul.prose",
      items.map((item) => h("li", item)),
    );
  openDialog({
    title: `Rules of ${tableName(state)}`,
    body: () => [
      h(
        "dl.facts",
        state.settings.limits.map((limits) => [
          fact("Bets", range(limits.minBet, limits.maxBet, limits.currency)),
          sideBetsIn(state.settings, limits).map(({ title, min, max }) =>
            fact(title, range(min, max, limits.currency)),
          ),
        ]),
      ),
      list(paragraphs),
      sideBets.map(({ title, text, lines }) => [
        h("h3", title),
        h("p", text),
        list(lines.map((line) => line.text)),
      ]),
    ],
  });
}

export const rulesButton = (state) =>
  state.settings && button("Rules", () => attempt(() => showRules(state)));
