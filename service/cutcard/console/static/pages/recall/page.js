// Recall: finding rounds, and the way to one round's story and to the reports.

import { call, listTables, session } from "../../bridge/api.js";
import { totalText } from "../../table/felt.js";
import { attempt, badge, button, empty, grid, selectField, textField } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, signedMoney, sum } from "../../wording/money.js";
import { codeWords, dateTime, tableName } from "../../wording/words.js";
import { reportView } from "./report.js";
import { roundPage } from "./round.js";

const MAX_ROWS = 1000;

// Currencies are never added together.
function byCurrency(seats, pick, format) {
  const currencies = [...new Set(seats.map((seat) => seat.currency))];
  return currencies.map((currency) => {
    const alike = seats.filter((seat) => seat.currency === currency);
    return h("div", format(sum(alike.map(pick)), alike[0]));
  });
}

const roundRow = ({ table, result, damage }) => [
  h("a", { href: `/recall?round=${result.round}` }, result.round),
  dateTime(result.endedMs),
  h("bdi", result.dealer),
  result.dealerHand?.cards.length ? totalText(result.dealerHand) : "–",
  result.seats.length,
  byCurrency(result.seats, (seat) => seat.staked, money),
  byCurrency(result.seats, (seat) => -BigInt(seat.net), signedMoney),
  h(
    "div.badges",
    { key: table },
    damage && badge("bad", "Damaged"),
    result.void && badge("bad", "Void"),
    result.revision > 0 && badge("warn", "Amended"),
    [...new Set(result.irregularities)].map((code) => badge("warn", codeWords(code))),
  ),
];

// The search lives in the address, so that Back returns to it and it can be passed on.
export function recallPage(query) {
  if (query.get("round")) return roundPage(query.get("round"));
  const reports = query.get("view") === "reports";
  const given = (name) => query.get(name) ?? "";
  const timeMs = (name) => (given(name) ? String(new Date(given(name)).getTime()) : undefined);
  const scope = { table: given("table"), sinceMs: timeMs("since"), untilMs: timeMs("until") };
  let tables = [];
  let rounds = null;
  let report = null;
  let pageToken = "";
  let loading = false;

  async function load() {
    if (loading) return;
    loading = true;
    try {
      if (reports) {
        report = await call("AuditService/GetReport", scope);
      } else {
        const terms = Object.fromEntries(
          ["player", "dealer", "shoe", "irregularity"].map((name) => [name, given(name)]),
        );
        const page = await call("AuditService/SearchRounds", { ...scope, ...terms, pageToken });
        rounds = [...(rounds ?? []), ...page.rounds];
        pageToken = page.nextPageToken;
      }
    } finally {
      loading = false;
    }
  }
  attempt(load);
  attempt(async () => (tables = await listTables()));

  function submit(event) {
    event.preventDefault();
    const filled = [...new FormData(event.target)]
      .map(([name, value]) => [name, String(value).trim()])
      .filter(([, value]) => value);
    location.assign(`/recall?${new URLSearchParams(reports ? [["view", "reports"], ...filled] : filled)}`);
  }

  function form() {
    const text = (label, name, type = "text") => textField(label, name, { type, value: given(name) });
    // A table that has left the config file still has its rounds.
    const names = new Map([
      ["", "All tables"],
      [scope.table, scope.table || "All tables"],
      ...tables.map((state) => /** @type {const} */ ([state.table, tableName(state)])),
    ]);
    const slips = [
      ["", "With or without"],
      ["any", "Any slip"],
      ...session.slipCodes.map((code) => [code, codeWords(code)]),
    ];
    return h(
      "form.panel.search",
      { onsubmit: submit, role: "search" },
      !reports && text("Round", "round"),
      selectField("Table", "table", [...names], { chosen: scope.table }),
      !reports && [
        text("Dealer", "dealer"),
        text("Player", "player"),
        text("Shoe", "shoe"),
        selectField("Slips", "irregularity", slips, { chosen: given("irregularity") }),
      ],
      text("From", "since", "datetime-local"),
      text("Until", "until", "datetime-local"),
      h("button.primary", reports ? "Report" : "Search"),
    );
  }

  function results() {
    if (report) return reportView(report);
    if (!rounds) return empty(loading ? "Reading the journal…" : "Nothing to show.");
    if (!rounds.length) return empty("No round matches.");
    return h(
      "section.panel.flush",
      grid(["Round", "Ended", "Dealer", "Had", "Seats>", "Staked>", "House>", "Notes"], rounds.map(roundRow)),
      pageToken &&
        h(
          "p.more",
          rounds.length < MAX_ROWS
            ? button("Older rounds", () => attempt(load))
            : "Narrow the search to see older rounds.",
        ),
    );
  }

  const view = () =>
    h(
      "div.page",
      h(
        "header.page-head",
        h("h1", "Recall"),
        h(
          "nav.tabs",
          { "aria-label": "Recall" },
          h("a", { href: "/recall", "aria-current": !reports && "page" }, "Rounds"),
          h("a", { href: "/recall?view=reports", "aria-current": reports && "page" }, "Reports"),
        ),
      ),
      form(),
      results(),
    );
  return { view };
}
