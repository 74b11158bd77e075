// One table, followed live: its state and its timer, and the small views of it that several pages have.

import { call } from "../bridge/api.js";
import { link, watch } from "../bridge/link.js";
import { attempt, badge, button, fact } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { moneyRange } from "../wording/money.js";
import { say } from "../wording/say.js";
import { tableName, term } from "../wording/words.js";
import { sideBetsIn } from "./side-bets.js";

const TIMER_FOR = {
  DUE_KIND_BETS: "bettingMs",
  DUE_KIND_OFFERS: "offersMs",
  DUE_KIND_DECISION: "decisionMs",
};

export class LiveTable {
  state = null;
  missing = false;
  #stateAtMs = 0;

  constructor(table, { player = "", onEvent = null, onState = null } = {}) {
    const receive = ({ updates, states }) => {
      if (onEvent) for (const event of updates.flatMap((update) => update.events)) onEvent(event);
      if (!states.length) return;
      this.state = states.at(-1);
      this.#stateAtMs = performance.now();
      onState?.(this.state);
    };
    watch([table], receive, { player, missing: () => Object.assign(this, { missing: true, state: null }) });
  }

  // A player is shown the countdown, which ends before the window does if the table has video lag.
  timerView({ forPlayer = false } = {}) {
    const { due, settings, timeLeftMs } = this.state;
    if (!link.up || !due || due.deadlineMs === "0") return null;
    const lagMs = due.countdownMs === "0" ? 0 : Number(due.deadlineMs) - Number(due.countdownMs);
    const hiddenMs = forPlayer ? lagMs : 0;
    const leftMs = Math.max(0, timeLeftMs - hiddenMs - (performance.now() - this.#stateAtMs));
    const wholeMs = settings.timers[TIMER_FOR[due.kind] ?? "walletMs"] + lagMs - hiddenMs;
    const share = Math.min(1, leftMs / (wholeMs || 1));
    if (leftMs > 0) tickSoon();
    return h(
      "div.timer",
      {
        role: "timer",
        "aria-label": say("bar-seconds-left"),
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
  if (!shoe?.decks) return h("span.muted", say("shoe-none"));
  if (shoe.continuous) return h("span.shoe", say("shoe-continuous"));
  const percent = Math.round((100 * shoe.drawn) / (52 * shoe.decks));
  return h(
    "span.shoe",
    { title: say("shoe-drawn", { drawn: shoe.drawn, cards: 52 * shoe.decks }) },
    h("span.meter", { "aria-hidden": "true" }, h("span", { style: `width: ${percent}%` })),
    shoe.cutCardOut ? say("shoe-cut-card-out") : say("shoe-dealt", { percent }),
  );
}

export const readerBadge = (state) =>
  state.readerUp ? badge("good", say("reader-up")) : badge("bad", say("reader-down"));

export function comingBadge({ status, nextStatus }) {
  const coming = nextStatus !== status && nextStatus !== "TABLE_STATUS_UNSPECIFIED";
  return coming && badge("warn", say("status-coming", { status: term(nextStatus) }));
}

async function showRules(state) {
  const { paragraphs, sideBets } = await call("TableService/GetRules", { table: state.table });
  const list = (items) =>
    h(
      "ul.prose",
      items.map((item) => h("li", item)),
    );
  openDialog({
    title: say("rules-title", { table: tableName(state) }),
    body: () => [
      h(
        "dl.facts",
        state.settings.limits.map((limits) => [
          fact(say("rules-bets"), moneyRange(limits.minBet, limits.maxBet, limits)),
          sideBetsIn(state.settings, limits).map(({ title, min, max }) =>
            fact(title, moneyRange(min, max, limits)),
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
  state.settings && button(say("rules-button"), () => attempt(() => showRules(state)));
