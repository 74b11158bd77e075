// The pit view: every table, those that need a supervisor first.

import { listTables } from "../../bridge/api.js";
import { link, onBeat, watch } from "../../bridge/link.js";
import { button, empty } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { tableName } from "../../wording/words.js";
import { Feed } from "./feed.js";
import { fetchDetail, tablePanel } from "./panel.js";
import { Parked } from "./parked.js";
import { byUrgency, FILTERS, matches, tileView } from "./tiles.js";

const RELIST_MS = 15_000;

// Nothing else that was known of a table holds once no node runs it.
const stopped = ({ table, title, damage }) => ({
  table,
  title,
  damage,
  dealer: "",
  proposals: [],
  queued: [],
});

const damageText = ({ due, damage }) =>
  due ? say("pit-damage-in-the-past", { damage }) : say("pit-damage", { damage });

const damageView = (damaged) =>
  damaged.length > 0 &&
  h(
    "section.panel",
    { "aria-label": say("pit-damaged-tables") },
    h("h2", `▲ ${say("pit-damaged-tables")} (${damaged.length})`),
    h(
      "ul.log",
      damaged.map((state) => h("li", h("b", tableName(state)), h("span", damageText(state)))),
    ),
  );

export function pitPage(query) {
  const feed = new Feed();
  const parked = new Parked();
  let states = null;
  let damaged = [];
  let [filter] = FILTERS;
  let search = "";
  let selected = query.get("table");
  let detail = null;
  let listedMs = -Infinity;
  let fetching = false;

  // The stream carries only outlines, so the chosen table is fetched whole whenever its outline moves.
  async function refreshDetail() {
    const outline = states?.get(selected);
    if (fetching || !outline || detail?.outline === outline) return;
    fetching = true;
    const whole = outline.due && (await fetchDetail(outline.table).catch(() => null));
    fetching = false;
    if (whole || !outline.due) detail = { ...(whole || stopped(outline)), outline };
    if (whole ? states.get(selected) !== outline : selected !== outline.table) refreshDetail();
    redraw();
  }

  function receive(batch, first) {
    for (const state of batch.states) states.set(state.table, state);
    for (const table of batch.notRunning) states.set(table, stopped(states.get(table)));
    feed.add(batch.updates);
    parked.follow(batch.updates);
    if (first) {
      parked.load();
      feed.load();
      if (states.has(selected)) feed.load(selected);
    }
    refreshDetail();
  }

  // Tables come and go with the config file, and no stream tells of that.
  async function relist() {
    if (link.up && performance.now() - listedMs < RELIST_MS) return;
    listedMs = performance.now();
    const listed = await listTables().catch(() => null);
    if (listed) damaged = listed.filter((state) => state.damage);
    redraw();
    const outline = (list) => String(list.map(({ table, due, damage }) => [table, (!due && damage) || ""]));
    if (!listed || (states && outline([...states.values()]) === outline(listed))) return;
    states = new Map(listed.map((state) => [state.table, state.due ? { ...state, damage: "" } : state]));
    watch([...states.keys()], receive, { digest: true });
    redraw();
  }
  relist();
  onBeat(() => {
    relist();
    refreshDetail();
  });

  function select(table) {
    selected = table;
    history.replaceState(null, "", table ? `?table=${table}` : "/pit");
    if (table) feed.load(table);
    refreshDetail();
    redraw();
  }

  const titleOf = (table) => tableName(states.get(table) ?? { table });

  function toolbar(all) {
    const countButton = (entry) => {
      const count = all.reduce((total, state) => total + Number(entry.weigh(state) ?? 0), 0);
      const choose = () => {
        filter = entry;
        redraw();
      };
      return button([h("b", count), " ", entry.label], choose, { "aria-pressed": String(entry === filter) });
    };
    return h(
      "div.toolbar",
      h("div.counts", { role: "group", "aria-label": say("pit-show") }, FILTERS.map(countButton)),
      h("input", {
        type: "search",
        placeholder: say("pit-search"),
        "aria-label": say("pit-search-label"),
        oninput: (event) => {
          search = event.target.value;
          redraw();
        },
      }),
    );
  }

  function view() {
    if (!states) return null;
    const all = [...states.values()].map((state) => ({ ...state, parked: parked.countAt(state.table) }));
    const shown = all.filter((state) => filter.weigh(state) && matches(state, search)).sort(byUrgency);
    const open = detail?.table === selected && states.has(selected);
    return h(
      "div.pit",
      { class: open && "open" },
      h(
        "div.tables",
        toolbar(all),
        h(
          "div.tiles",
          shown.map((state) => tileView(state, state.table === selected, select)),
        ),
        !shown.length && empty(say("pit-no-match")),
      ),
      h(
        "aside",
        open &&
          tablePanel(
            () => detail,
            () => select(null),
          ),
        damageView(damaged),
        parked.view(titleOf),
        feed.view(open && selected, titleOf),
      ),
    );
  }

  function title() {
    const count = [...(states?.values() ?? [])].filter((state) => state.halt).length;
    return count > 0 && say("pit-title", { count });
  }

  return { view, title };
}
