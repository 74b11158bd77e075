// The dealer's screen: what is due, the felt, and the dealer's acts.

import { command, hasRole } from "../../bridge/api.js";
import { liveFelt } from "../../table/felt.js";
import { comingBadge, readerBadge, rulesButton, shoeView } from "../../table/live-table.js";
import { action, badge, fact } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { codeWords, count, headline, tableName } from "../../wording/words.js";
import { closeAction, entryActions, seatPicker } from "./entry.js";

function promptView(live, haltHelp) {
  const { state, slip } = live;
  const mark = (text) => h("span.mark", { "aria-hidden": "true" }, h("b", text));
  if (state.halt) {
    return h(
      "section.prompt.halt",
      { role: "alert" },
      mark("STOP"),
      h(
        "div",
        h("h1", `Halted: ${codeWords(state.halt.code).toLowerCase()}`),
        h("p", h("b", state.due.text)),
        h("p", state.halt.text),
      ),
      haltHelp,
    );
  }
  if (slip) {
    return h(
      "section.prompt.slip",
      { role: "alert" },
      mark("!"),
      h(
        "div",
        h("p.kicker", `Slip · ${codeWords(slip.code)} · `, h("span", slip.text.replace(slip.remedy, ""))),
        slip.movedOn
          ? h("h1", headline(state))
          : [h("h1", slip.remedy), h("p.next", `Next: ${headline(state)}`)],
      ),
      live.timerView(),
      action("Got it", () => live.dismissSlip(), { shortcut: "G" }),
    );
  }
  return h(
    "section.prompt",
    { class: state.overdue && "late" },
    h("div", { "aria-live": "polite" }, h("h1", headline(state)), h("p", state.due?.text)),
    state.overdue && badge("warn", "Overdue"),
    live.timerView(),
  );
}

function changeShoe({ table, due }) {
  const change = async () => void (await command("DealerService/ChangeShoe", { table }));
  if (due.kind === "DUE_KIND_SHOE") return change();
  return openDialog({
    title: "Change the shoe early?",
    body: () => h("p", "The cut card has not come out. This retires the shoe and starts a full one."),
    submitLabel: () => "Change the shoe",
    submit: change,
  });
}

// Peek, reveal and end stay enabled when they are not due: the dealer reports what happened, and the table judges it.
function actsView(state, extra) {
  const { table, round, due, halt, settings } = state;
  const act = (name, named) => () =>
    command("DealerService/Act", { table, round: named ? round : "", act: `ACT_${name}` });
  const inRound = (label, name, shortcut) =>
    action(label, act(name, true), {
      shortcut,
      about: round,
      due: due.kind === `DUE_KIND_${name}`,
      disabled: !round || Boolean(halt),
    });
  const betweenRounds = !halt && !state.seats.some((seat) => seat.wagers.length);
  return h(
    "div.actions",
    extra,
    closeAction(state),
    !settings.assumePeek && settings.rules.holeCard.startsWith("peek") && inRound("Peek", "PEEK", "P"),
    !settings.assumeReveal && settings.rules.holeCard !== "none" && inRound("Reveal", "REVEAL", "R"),
    inRound("End", "END", "E"),
    action("Cut card", act("CUT_CARD"), {
      shortcut: "C",
      tone: "minor",
      disabled: !state.shoe?.decks || state.shoe.cutCardOut || state.shoe.continuous,
    }),
    action("New shoe", () => changeShoe(state), {
      shortcut: "N",
      tone: "minor",
      due: due.kind === "DUE_KIND_SHOE",
      disabled: !betweenRounds,
    }),
    action("Call supervisor", act("CALL_SUPERVISOR"), {
      shortcut: "X",
      tone: "minor danger",
      disabled: Boolean(halt),
    }),
  );
}

// `tools` go in the bar, `extra` before the acts, and `haltHelp` in the halt's banner.
export function dealerScreen(live, { tools, extra = null, haltHelp = null }) {
  const { state } = live;
  const acting = hasRole("DEALER") && state.due;
  return h(
    "div.station",
    h(
      "div.bar",
      h("h2", tableName(state)),
      h(
        "dl.facts",
        fact("Dealer", state.dealer || "Nobody"),
        fact("Round", state.round || "None"),
        fact("Shoe", shoeView(state.shoe)),
      ),
      readerBadge(state),
      comingBadge(state),
      state.irregularities.length > 0 && badge("warn", count(state.irregularities.length, "slip")),
      h("div.tools", rulesButton(state), tools),
    ),
    promptView(live, haltHelp),
    liveFelt(state, { pick: acting && seatPicker(live) }),
    acting && [entryActions(state), actsView(state, extra)],
  );
}
