// The pit view: every table, those that need a supervisor first.

import { call, hasRole, listTables } from "../../bridge/api.js";
import { link, onBeat, serviceTimeMs, watch } from "../../bridge/link.js";
import { parkedCause, resolveButton } from "../../rulings/rulings.js";
import { shoeView } from "../../table/live-table.js";
import { badge, button, empty } from "../../ui/controls.js";
import { classes, h, redraw } from "../../ui/dom.js";
import { money } from "../../wording/money.js";
import { clockTime, codeWords, duration, enumWords, headline, tableName } from "../../wording/words.js";
import { tablePanel } from "./panel.js";

const RELIST_MS = 15_000;
const MAX_NEWS = 50;
const CALM = 5;
const byName = new Intl.Collator("en", { numeric: true }).compare;

// Lower comes first. A slip or a slow card passes in seconds, so it marks a tile but does not move it.
function urgency(state) {
  if (state.halt || state.damage) return 0;
  if (state.proposal) return 1;
  if (!state.due) return 2;
  if (state.status === "TABLE_STATUS_CLOSED") return CALM + 1;
  if (!state.readerUp) return 3;
  return state.due.kind === "DUE_KIND_SIGN_IN" ? 4 : CALM;
}

/** @type {[string, (state: any) => unknown][]} */
const FILTERS = [
  ["Tables", () => true],
  ["Halted", (state) => state.halt],
  ["Need attention", (state) => urgency(state) < CALM || state.overdue],
  ["Readers down", (state) => state.due && !state.readerUp],
];

function statusBadge(state) {
  if (state.damage) return badge("bad", "Damaged");
  if (state.halt) return badge("bad", `Halted ${duration(serviceTimeMs() - state.halt.sinceMs)}`);
  if (state.proposal) return badge("warn", "Approval");
  if (!state.due) return badge("bad", "Away");
  if (state.overdue) return badge("warn", "Overdue");
  if (state.irregularities.length) return badge("warn", "Slip");
  return badge("quiet", enumWords(state.status));
}

const tileView = (state, selected, select) =>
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
    h("span.doing", state.halt ? codeWords(state.halt.code) : headline(state)),
    h(
      "span.line",
      h("bdi.name", state.dealer || "No dealer"),
      h(
        "span",
        `${state.seats.length}/7 seats`,
        state.roundsPerHour > 0 && ` · ${Math.round(state.roundsPerHour)} rounds/h`,
      ),
    ),
    h(
      "span.line",
      shoeView(state.shoe),
      state.readerUp ? h("span", "✓ Reader") : badge("bad", "Reader down"),
    ),
  );

function newsItem(event) {
  const { irregularity, halted, haltExtended, rulingMade, rulingProposed, proposalClosed, transferParked } =
    event;
  if (irregularity)
    return [codeWords(irregularity.code), `${irregularity.text} Dealer: ${irregularity.dealer || "nobody"}.`];
  if (halted) return ["Halted", halted.text];
  if (transferParked) return ["Transfer parked", parkedCause(transferParked.cause)];
  if (haltExtended) return ["Still halted", haltExtended.causes.map(({ text }) => text).join(" ")];
  if (proposalClosed) {
    const { outcome, supervisor, reason, text } = proposalClosed;
    const what = `Proposal ${outcome.replace("PROPOSAL_OUTCOME_", "").toLowerCase()}`;
    return supervisor ? [`${what} by ${supervisor}`, `${text} Reason: ${reason}`] : [what, text];
  }
  const { ruling, effect } = rulingMade ?? rulingProposed;
  return [
    `${rulingMade ? "Ruling" : "Proposal"} by ${ruling.supervisor}`,
    `${effect.lines.join(" ")} Reason: ${ruling.reason}`,
  ];
}

export function pitPage(query) {
  let states = null;
  let parked = [];
  let news = [];
  let [filter] = FILTERS;
  let search = "";
  let selected = query.get("table");
  let detail = null;
  let listedMs = -Infinity;
  let fetching = false;

  // The stream carries only outlines, so the chosen table is fetched whole whenever its outline moves.
  async function fetchDetail() {
    const outline = states?.get(selected);
    const current =
      detail?.table === selected &&
      Number(detail.sequence) >= Number(outline?.sequence) &&
      detail.outline === outline;
    if (fetching || !outline || current) return;
    fetching = true;
    const answer = await call("TableService/GetTable", { table: selected }).catch(() => null);
    fetching = false;
    if (answer || detail?.table !== outline.table)
      detail = { ...(answer?.state ?? outline), outline: answer && outline };
    if (selected !== outline.table) fetchDetail();
    redraw();
  }

  async function fetchParked() {
    parked = (await call("PitService/ListParkedTransfers").catch(() => ({ transfers: parked }))).transfers;
    redraw();
  }

  function receive(batch, first) {
    for (const state of batch.states) states.set(state.table, state);
    const events = batch.updates.flatMap(({ events, ...update }) =>
      events.map((event) => ({ ...update, event })),
    );
    news = [...events.reverse(), ...news].slice(0, MAX_NEWS);
    if (first || events.some(({ event }) => event.transferParked || event.rulingMade?.ruling.resolveTransfer))
      fetchParked();
    fetchDetail();
  }

  // Tables come and go with the config file, and no stream tells of that.
  async function relist() {
    if (link.up && performance.now() - listedMs < RELIST_MS) return;
    listedMs = performance.now();
    const listed = await listTables().catch(() => null);
    if (!listed) return;
    const running = (list) => list.filter((state) => state.due).map((state) => state.table);
    const outline = (list) => String([running(list), list.map((state) => state.damage ?? "")]);
    if (states?.size === listed.length && outline([...states.values()]) === outline(listed)) return;
    states = new Map(listed.map((state) => [state.table, state]));
    watch(running(listed), receive, { digest: true });
    redraw();
  }
  relist();
  onBeat(() => {
    relist();
    fetchDetail();
  });

  function select(table) {
    selected = table;
    history.replaceState(null, "", table ? `?table=${table}` : "/pit");
    fetchDetail();
    redraw();
  }

  const damageView = (damaged) =>
    damaged.length > 0 &&
    h(
      "section.panel",
      { "aria-label": "Damaged tables" },
      h("h2", `▲ Damaged tables (${damaged.length})`),
      h(
        "ul.log",
        damaged.map((state) =>
          h("li", h("b", tableName(state)), h("span", `Stopped, since ${state.damage}.`)),
        ),
      ),
    );

  const parkedView = () =>
    parked.length > 0 &&
    h(
      "section.panel",
      { "aria-label": "Parked transfers" },
      h("h2", `▲ Parked transfers (${parked.length})`),
      h(
        "ul.log",
        parked
          .slice(0, MAX_NEWS)
          .map((item) =>
            h(
              "li",
              { key: item.transfer.id },
              h(
                "b",
                `${enumWords(item.transfer.kind)} of ${money(item.transfer.amount, item.transfer)} for `,
                h("bdi", item.transfer.player),
              ),
              h(
                "span",
                h("a", { href: `/recall?round=${item.transfer.round}` }, item.transfer.round),
                ": ",
                parkedCause(item.cause),
                ...(item.behind ?? []).map(
                  (later) => ` Also owed: ${enumWords(later.kind)} of ${money(later.amount, later)}.`,
                ),
              ),
              hasRole("SUPERVISOR") && resolveButton(item, fetchParked),
            ),
          ),
      ),
    );

  const newsView = () =>
    h(
      "section.panel.news",
      { "aria-label": "Slips and rulings" },
      h("h2", "Slips and rulings"),
      !news.length && empty("None since this page was opened."),
      h(
        "ul.log",
        news.map(({ table, timeMs, event }) => {
          const [title, text] = newsItem(event);
          return h(
            "li",
            h("small", `${clockTime(timeMs)} · ${tableName(states.get(table) ?? { table })}`),
            h("b", title),
            h("span", text),
          );
        }),
      ),
    );

  function view() {
    if (!states) return null;
    const all = [...states.values()];
    const matches = (state) => `${state.table} ${state.title} ${state.dealer}`.toLowerCase().includes(search);
    const shown = all
      .filter(filter[1])
      .filter(matches)
      .sort(
        (a, b) =>
          urgency(a) - urgency(b) ||
          (a.halt && b.halt && a.halt.sinceMs - b.halt.sinceMs) ||
          byName(tableName(a), tableName(b)),
      );
    const open = detail?.table === selected && states.has(selected);
    return h(
      "div.pit",
      { class: open && "open" },
      h(
        "div.floor",
        h(
          "div.toolbar",
          h(
            "div.counts",
            { role: "group", "aria-label": "Show" },
            FILTERS.map((entry) =>
              button(
                [h("b", all.filter(entry[1]).length), " ", entry[0]],
                () => {
                  filter = entry;
                  redraw();
                },
                { "aria-pressed": String(entry === filter) },
              ),
            ),
          ),
          h("input", {
            type: "search",
            placeholder: "Table or dealer",
            "aria-label": "Filter by table or dealer",
            oninput: (event) => {
              search = event.target.value.trim().toLowerCase();
              redraw();
            },
          }),
        ),
        h(
          "div.tiles",
          shown.map((state) => tileView(state, state.table === selected, select)),
        ),
        !shown.length && empty("No table matches."),
      ),
      h(
        "aside",
        open &&
          tablePanel(
            () => detail,
            () => select(null),
          ),
        damageView(all.filter((state) => state.damage)),
        parkedView(),
        newsView(),
      ),
    );
  }

  function title() {
    const halted = [...(states?.values() ?? [])].filter((state) => state.halt).length;
    return halted > 0 && `${halted} halted`;
  }

  return { view, title };
}
