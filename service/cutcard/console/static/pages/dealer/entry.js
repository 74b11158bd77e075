// Tables with people at them: the dealer enters bets, answers and decisions, and closes betting and offers.

import { command } from "../../bridge/api.js";
import { decisionActions, offerActions } from "../../table/choices.js";
import { hasStakes } from "../../table/felt.js";
import { sideBetName, sideBetsIn } from "../../table/side-bets.js";
import { action, attempt, button, selectField, textField } from "../../ui/controls.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { moneyRange, parseAmount, plainAmount } from "../../wording/money.js";
import { say } from "../../wording/say.js";
import { isCommon, term } from "../../wording/words.js";

const BY_DEALER = { byDealer: true };
const isBet = ({ kind }) => kind === "WAGER_KIND_BET";

function enterBet({ table, round, seats, settings, lastResult }, seat) {
  const wagers = seats.find((taken) => taken.seat === seat)?.wagers ?? [];
  const before =
    lastResult?.seats.find((played) => played.seat === seat)?.payouts.map(({ wager }) => wager) ?? [];
  const shown = wagers.length ? wagers : before.filter(isBet);
  const amountField = (label, name, wager, props) => {
    const value = wager && plainAmount(wager.amount, wager);
    return textField(label, name, {
      inputmode: "decimal",
      value,
      onfocus: (event) => event.target.select(),
      ...props,
    });
  };
  const cancel = async () => {
    closeDialog();
    await command("PlayerService/CancelBet", { table, round, seat, ...BY_DEALER });
  };
  const { limits } = settings;
  const titles = new Map(
    limits.flatMap((each) => sideBetsIn(settings, each)).map(({ name, title }) => [name, title]),
  );
  const sideField = ([name, title]) =>
    amountField(
      title,
      `side:${name}`,
      shown.find((wager) => sideBetName(wager) === name),
    );
  openDialog({
    title: say("felt-bet-for-seat", { seat }),
    body: () => [
      h(
        "div.row",
        amountField(term("WAGER_KIND_BET"), "amount", shown.find(isBet), { required: true, autofocus: true }),
        selectField(
          say("entry-currency"),
          "currency",
          limits.map(({ currency }) => [currency, currency]),
          { chosen: shown[0]?.currency },
        ),
      ),
      titles.size > 0 && h("div.row.side-bets", [...titles].map(sideField)),
      h(
        "p.muted",
        say("entry-limits", {
          limits: limits.map((each) => moneyRange(each.minBet, each.maxBet, each)).join("; "),
        }),
      ),
      wagers.length > 0 && button(say("entry-take-back"), () => attempt(cancel)),
    ],
    submitLabel: () => say("entry-place"),
    submit: async ({ currency, ...typed }) => {
      const amountOf = (field) => parseAmount(typed[field] || "0", currency);
      await command("PlayerService/PlaceBet", {
        table,
        round,
        seat,
        currency,
        amount: amountOf("amount"),
        sideBets: [...titles.keys()].map((name) => ({ name, amount: amountOf(`side:${name}`) })),
        ...BY_DEALER,
      });
    },
  });
}

export const seatPicker = (live) =>
  live.state.settings.dealerEntry &&
  live.state.due.kind === "DUE_KIND_BETS" &&
  ((seat) => enterBet(live.state, seat));

export function closeAction(state) {
  const { table, round, due } = state;
  const { dealerEntry, timers } = state.settings;
  if (!dealerEntry && timers.bettingMs && timers.offersMs) return null;
  const close = (label, act, shortcut, disabled) =>
    action(label, () => command("DealerService/Act", { table, round, act }), {
      shortcut,
      about: round,
      tone: "minor open",
      disabled,
    });
  if (due.kind === "DUE_KIND_OFFERS") return close(say("act-close-offers"), "ACT_CLOSE_OFFERS", "O", false);
  return close(
    say("act-close-betting"),
    "ACT_CLOSE_BETTING",
    "B",
    due.kind !== "DUE_KIND_BETS" || !hasStakes(state),
  );
}

// Closing the offers declines for everyone who took none, so there is no button for that.
function offersView(state) {
  const { table, round, due, seats } = state;
  const takeBack = ({ seat, offer }) =>
    action(
      say("act-take-back", { offer: term(offer) }),
      () => command("PlayerService/AnswerOffer", { table, round, seat, takeBack: true, ...BY_DEALER }),
      { about: `${round}/${seat}`, tone: "undo" },
    );
  const seatView = (taken) => {
    const { seat } = taken;
    const open = due.offers.find((offers) => offers.seat === seat);
    const entered = taken.offer !== "OFFER_UNSPECIFIED" && taken.wagers.every((wager) => wager.byDealer);
    return (
      (open || entered) &&
      h(
        "div",
        {
          key: seat,
          style: `grid-column: ${seat}`,
          role: "group",
          "aria-label": say("entry-offers", { seat }),
        },
        h("b", say("felt-seat", { seat })),
        open ? offerActions(state, BY_DEALER, open) : takeBack(taken),
      )
    );
  };
  return h("div.by-seat", seats.map(seatView));
}

function entries(state) {
  const { due } = state;
  if (due.kind === "DUE_KIND_BETS") return h("p", say("entry-hint"));
  if (due.kind === "DUE_KIND_OFFERS") return offersView(state);
  return decisionActions(state, BY_DEALER, due.kind === "DUE_KIND_DECISION" ? due : null);
}

export const entryActions = (state) =>
  state.settings.dealerEntry && !isCommon(state.settings.rules) && h("div.actions.entry", entries(state));
