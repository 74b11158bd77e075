// Practice on a simulated table: choosing a place, keeping it, and the dealer's place.

import { call, hasRole, listTables } from "../../bridge/api.js";
import { onBeat, watch } from "../../bridge/link.js";
import { LiveTable } from "../../table/live-table.js";
import { action, attempt, button, empty, notify } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { tableName } from "../../wording/words.js";
import { dealerScreen } from "../dealer/screen.js";
import { seatPlace } from "./seat.js";

const SAVED = "visit";

function dealerPlace(visit, leaveButton) {
  const live = new LiveTable(visit.table);
  const draw = (misread) => () => call("PracticeService/Draw", { visit: visit.id, misread });
  const haltHelp = hasRole("SUPERVISOR")
    ? h("a.button", { href: `/pit?table=${visit.table}`, target: "_blank" }, say("practice-rule-in-pit"))
    : h("p", say("practice-leave-to-rule"));
  const extra = ({ due }) => [
    action(say("practice-draw"), draw(false), {
      shortcut: "T",
      about: due?.prompt,
      due: /_(CARD|BURN)$/.test(due?.kind),
    }),
    action(say("practice-misread"), draw(true), { shortcut: "M", tone: "minor" }),
  ];
  return {
    view: () => live.state && dealerScreen(live, { tools: leaveButton, extra: extra(live.state), haltHelp }),
  };
}

export function practicePage() {
  let tables = null;
  let visit = null;
  let place = null;
  let keptMs = 0;

  async function showLobby() {
    visit = place = null;
    sessionStorage.removeItem(SAVED);
    watch([]);
    const names = new Map((await listTables()).map((state) => [state.table, tableName(state)]));
    const open = await call("PracticeService/ListPracticeTables").catch((refusal) => {
      if (refusal.reason !== "NOT_FOUND") throw refusal;
      return { tables: [] };
    });
    tables = open.tables.map((entry) => ({ ...entry, name: names.get(entry.table) }));
  }

  function enter(given) {
    visit = given;
    keptMs = performance.now();
    sessionStorage.setItem(SAVED, JSON.stringify(visit));
    const leaveButton = button(say("practice-leave"), () => attempt(leave));
    place = (visit.place === "PLACE_SEAT" ? seatPlace : dealerPlace)(visit, leaveButton);
  }

  async function leave() {
    if (!visit) return;
    await call("PracticeService/EndVisit", { visit: visit.id });
    await showLobby();
  }

  onBeat(() => {
    place?.beat?.();
    if (!visit || performance.now() - keptMs < visit.leaseMs / 3) return;
    keptMs = performance.now();
    call("PracticeService/KeepVisit", { visit: visit.id }).catch((refusal) => {
      if (refusal.reason !== "NOT_FOUND") return;
      notify(say("practice-away"));
      attempt(showLobby);
    });
  });

  const saved = JSON.parse(sessionStorage.getItem(SAVED));
  if (saved)
    call("PracticeService/KeepVisit", { visit: saved.id })
      .then(
        () => enter(saved),
        () => attempt(showLobby),
      )
      .then(redraw);
  else attempt(showLobby);

  function placeButton({ table, taken }, wanted, label, props) {
    const start = async () =>
      enter((await call("PracticeService/StartVisit", { table, place: wanted })).visit);
    return button(
      taken.includes(wanted) ? say("practice-taken", { place: label }) : label,
      () => attempt(start),
      props,
    );
  }

  const lobby = () =>
    h(
      "div.page.narrow",
      h("h1", say("page-practice")),
      h("p.lead", say("practice-lead")),
      tables?.length === 0 && empty(say("practice-no-tables")),
      h(
        "div.doors.small",
        tables?.map((entry) =>
          h(
            "section.door",
            { key: entry.table, "aria-label": entry.name },
            h("h2", entry.name),
            h(
              "div.row",
              hasRole("GATEWAY") &&
                placeButton(entry, "PLACE_SEAT", say("practice-take-seat"), { class: "primary" }),
              hasRole("DEALER") && placeButton(entry, "PLACE_DEALER", say("practice-deal")),
            ),
          ),
        ),
      ),
    );

  return { view: () => (place ? place.view() : lobby()), leave };
}
