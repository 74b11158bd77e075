// The dealer's screen: the banner, the felt, and the dealer's acts.

import { command, hasRole } from "../../bridge/api.js";
import { hasStakes, liveFelt } from "../../table/felt.js";
import { comingBadge, readerBadge, rulesButton, shoeView } from "../../table/live-table.js";
import { action, badge, fact } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { tableName } from "../../wording/words.js";
import { bannerView } from "./banner.js";
import { chipsView } from "./chips.js";
import { closeAction, entryActions, seatPicker } from "./entry.js";

function changeShoe({ table, shoe }) {
  const change = async () => void (await command("DealerService/ChangeShoe", { table }));
  if (!shoe?.decks || shoe.cutCardOut) return change();
  return openDialog({
    title: say("new-shoe-title"),
    body: () => h("p", say(shoe.continuous ? "new-shoe-continuous" : "new-shoe-early")),
    submitLabel: () => say("new-shoe-confirm"),
    submit: change,
  });
}

// Once the deal has begun, peek, reveal and end stay enabled when they are not due: the dealer reports what
// happened, and the table judges it. Before that there is nothing to report, and a press is left from the last round.
function actsView(state, extra) {
  const { table, round, due, halt, settings, shoe } = state;
  const act = (name, named) => () =>
    command("DealerService/Act", { table, round: named ? round : "", act: `ACT_${name}` });
  const inRound = (label, name, shortcut) =>
    action(label, act(name, true), {
      shortcut,
      about: round,
      due: due.kind === `DUE_KIND_${name}`,
      disabled: !state.dealerHand || Boolean(halt),
    });
  const { holeCard } = settings.rules;
  return h(
    "div.actions",
    extra,
    closeAction(state),
    !settings.assumePeek && holeCard.startsWith("peek") && inRound(say("act-peek"), "PEEK", "P"),
    !settings.assumeReveal && holeCard !== "none" && inRound(say("act-reveal"), "REVEAL", "R"),
    inRound(say("act-end"), "END", "E"),
    shoe?.canBeKept
      ? action(say("act-keep-shoe"), act("KEEP_SHOE"), { shortcut: "K", tone: "minor open" })
      : action(say("act-cut-card"), act("CUT_CARD"), {
          shortcut: "C",
          tone: "minor",
          disabled: !shoe?.decks || shoe.cutCardOut || shoe.continuous,
        }),
    action(say("act-new-shoe"), () => changeShoe(state), {
      shortcut: "N",
      tone: "minor",
      due: due.kind === "DUE_KIND_SHOE",
      disabled: Boolean(halt) || hasStakes(state),
    }),
    action(say("act-call-supervisor"), act("CALL_SUPERVISOR"), {
      shortcut: "X",
      tone: "minor danger",
      disabled: Boolean(halt),
    }),
  );
}

const handoverBadge = ({ dealer, nextDealer }) =>
  nextDealer !== undefined &&
  badge(
    "warn",
    nextDealer ? say("dealer-takes-over", { dealer: nextDealer }) : say("dealer-signs-out", { dealer }),
  );

// `tools` go in the bar, `extra` before the acts, and `haltHelp` in the halt's banner.
export function dealerScreen(live, { tools, extra = null, haltHelp = null }) {
  const { state } = live;
  const acting = hasRole("DEALER") && state.due;
  const slips = state.irregularities.length;
  return h(
    "div.station",
    { "data-sequence": state.sequence },
    h(
      "div.bar",
      h("h2", tableName(state)),
      h(
        "dl.facts",
        fact(say("bar-dealer"), state.dealer || say("bar-nobody")),
        fact(say("bar-round"), h("span.round-id", state.round || say("bar-no-round"))),
        fact(say("bar-shoe"), shoeView(state.shoe)),
      ),
      readerBadge(state),
      comingBadge(state),
      handoverBadge(state),
      slips > 0 && badge("warn", say("banner-slips", { slips })),
      h("div.tools", rulesButton(state), tools),
    ),
    bannerView(live, haltHelp),
    liveFelt(state, { pick: acting && seatPicker(live) }),
    chipsView(state) || (acting && entryActions(state)),
    acting && actsView(state, extra),
  );
}
