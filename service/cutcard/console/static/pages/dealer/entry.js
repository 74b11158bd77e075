// Tables with people at them: the dealer enters bets, answers and decisions, and closes betting and offers.

import { command } from "../../bridge/api.js";
import { decisionActions, offerActions } from "../../table/choices.js";
import { sideBetName, sideBetsIn } from "../../table/side-bets.js";
import { action, attempt, button, selectField, textField } from "../../ui/controls.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { money, parseAmount, plainAmount } from "../../wording/money.js";

const BY_DEALER = { byDealer: true };
const isBet = ({ kind }) => kind === "WAGER_KIND_BET";

function enterBet({ table, round, seats, settings, lastResult }, seat) {
  const wagers = seats.find((taken) => taken.seat === seat)?.wagers ?? [];
  const before =
    lastResult?.seats.find((played) => played.seat === seat)?.payouts.map(({ wager }) => wager) ?? [];
  const shown = wagers.length ? wagers : before.filter(isBet);
  const amountField = (label, name, wager, props) => {
    const value = wager && plainAmount(wager.amount, wager.currency);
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
    title: `Bet for seat ${seat}`,
    body: () => [
      h(
        "div.row",
        amountField("Bet", "amount", shown.find(isBet), { required: true, autofocus: true }),
        selectField(
          "Currency",
          "currency",
          limits.map(({ currency }) => [currency, currency]),
          { chosen: shown[0]?.currency },
        ),
      ),
      titles.size > 0 && h("div.row.side-bets", [...titles].map(sideField)),
      h(
        "p.muted",
        "Limits: ",
        limits
          .map(({ minBet, maxBet, currency }) => `${money(minBet, currency)} to ${money(maxBet, currency)}`)
          .join("; "),
      ),
      wagers.length > 0 && button("Take the bet back", () => attempt(cancel)),
    ],
    submitLabel: () => "Place bet",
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

export function closeAction({ table, round, due, seats, settings: { dealerEntry, timers } }) {
  if (!dealerEntry && timers.bettingMs && timers.offersMs) return null;
  const close = (label, act, shortcut, disabled) =>
    action(label, () => command("DealerService/Act", { table, round, act }), {
      shortcut,
      about: round,
      tone: "minor open",
      disabled,
    });
  if (due.kind === "DUE_KIND_OFFERS") return close("Close offers", "ACT_CLOSE_OFFERS", "O", false);
  return close(
    "Close betting",
    "ACT_CLOSE_BETTING",
    "B",
    due.kind !== "DUE_KIND_BETS" || !seats.some((seat) => seat.wagers.length),
  );
}

function entries(state) {
  switch (state.due.kind) {
    case "DUE_KIND_BETS":
      return h("p", "Tap a seat, or press its number, to enter its bet.");
    case "DUE_KIND_OFFERS":
      // Closing the offers declines for everyone who took none, so there is no button for that.
      return h(
        "div.offers",
        state.due.offers.map((offers) =>
          h(
            "div",
            {
              key: offers.seat,
              style: `grid-column: ${offers.seat}`,
              role: "group",
              "aria-label": `Offers to seat ${offers.seat}`,
            },
            h("b", `Seat ${offers.seat}`),
            offerActions(state, BY_DEALER, offers),
          ),
        ),
      );
    default:
      return decisionActions(state, BY_DEALER, state.due.kind === "DUE_KIND_DECISION");
  }
}

export const entryActions = (state) => state.settings.dealerEntry && h("div.actions.entry", entries(state));
