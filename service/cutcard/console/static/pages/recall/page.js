// Recall: finding rounds, and the way to one round's story and to the reports.

import { call, listTables, session } from "../../bridge/api.js";
import { attempt, button, empty, selectField, textField } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { irregularityName, tableName } from "../../wording/words.js";
import { booksView } from "./books.js";
import { reportView } from "./report.js";
import { roundPage } from "./round.js";
import { roundsView } from "./rounds.js";

const MAX_ROWS = 1000;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

const dayAfter = (day) => day && new Date(Date.parse(day) + DAY_MS).toJSON()?.slice(0, 10);
const address = (terms) => (terms.length ? `/recall?${new URLSearchParams(terms)}` : "/recall");

// The search lives in the address, so that Back returns to it and it can be passed on.
export function recallPage(query) {
  if (query.get("round"))
    return roundPage(
      query.get("round"),
      address([...query].filter(([name]) => name !== "round" && name !== "who")),
      query.get("who") ?? "",
    );
  const books = query.get("view") === "books";
  const reports = books || query.get("view") === "reports";
  const given = (name) => query.get(name) ?? "";
  const timeMs = (name, laterMs = 0) =>
    given(name) ? String(new Date(given(name)).getTime() + laterMs) : undefined;
  // A search runs to the end of its last minute.
  const scope = { table: given("table"), sinceMs: timeMs("since"), untilMs: timeMs("until", MINUTE_MS) };
  let tables = new Map();
  let rounds = null;
  let report = null;
  let pageToken = "";
  let loading = false;

  async function load() {
    if (loading) return;
    loading = true;
    try {
      if (reports) {
        const days = {
          table: scope.table,
          byGamingDay: true,
          sinceDay: given("first"),
          untilDay: dayAfter(given("last")),
        };
        report = await call("AuditService/GetReport", {
          ...(books ? days : { ...scope, protection: true }),
          operator: given("operator"),
        });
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
  attempt(async () => {
    tables = new Map((await listTables({ withRemoved: true })).map((state) => [state.table, state]));
  });

  function submit(event) {
    event.preventDefault();
    const filled = [...new FormData(event.target)]
      .map(([name, value]) => [name, String(value).trim()])
      .filter(([, value]) => value);
    location.assign(address(reports ? [["view", given("view")], ...filled] : filled));
  }

  function form() {
    const text = (label, name, type = "text") => textField(label, name, { type, value: given(name) });
    const names = new Map([
      ["", say("recall-all-tables")],
      [scope.table, scope.table || say("recall-all-tables")],
      ...[...tables.values()].map((state) => /** @type {const} */ ([state.table, tableName(state)])),
    ]);
    const irregularities = [
      ["", say("recall-with-or-without")],
      ["any", say("recall-any-irregularity")],
      ...session.slipCodes.map((code) => [code, irregularityName(code)]),
    ];
    return h(
      "form.panel.search",
      { onsubmit: submit, role: "search" },
      !reports && text(say("recall-round"), "round"),
      selectField(say("recall-table"), "table", [...names], { chosen: scope.table }),
      !reports && [
        text(say("recall-dealer"), "dealer"),
        text(say("recall-player"), "player"),
        text(say("recall-shoe"), "shoe"),
        selectField(say("recall-irregularity"), "irregularity", irregularities, {
          chosen: given("irregularity"),
        }),
      ],
      reports && text(say("books-operator"), "operator"),
      books
        ? [text(say("books-first-day"), "first", "date"), text(say("books-last-day"), "last", "date")]
        : [
            text(say("recall-from"), "since", "datetime-local"),
            text(say("recall-until"), "until", "datetime-local"),
          ],
      h("button.primary", say(reports ? "recall-report" : "recall-search")),
    );
  }

  function results() {
    if (report) return books ? booksView(report) : reportView(report, tables);
    if (!rounds) return empty(say(loading ? "recall-reading" : "recall-nothing"));
    if (!rounds.length) return empty(say("recall-no-match"));
    return h(
      "section.panel.flush",
      roundsView(rounds, tables, query),
      pageToken &&
        h(
          "p.more",
          rounds.length < MAX_ROWS ? button(say("recall-older"), () => attempt(load)) : say("recall-narrow"),
        ),
    );
  }

  // The tabs share a table, an operator and a time.
  const kept = [...query].filter(([name]) => ["table", "operator", "since", "until"].includes(name));
  const view = () =>
    h(
      "div.page",
      h(
        "header.page-head",
        h("h1", say("recall-title")),
        h(
          "nav.tabs",
          { "aria-label": say("recall-title") },
          h("a", { href: address(kept), "aria-current": !reports && "page" }, say("recall-rounds")),
          h(
            "a",
            { href: address([["view", "reports"], ...kept]), "aria-current": reports && !books && "page" },
            say("recall-reports"),
          ),
          h(
            "a",
            { href: address([["view", "books"], ...kept]), "aria-current": books && "page" },
            say("books-title"),
          ),
        ),
      ),
      form(),
      results(),
    );
  return { view };
}
