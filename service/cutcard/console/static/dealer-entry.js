// Tables with people at them: the dealer enters bets, answers and decisions, and closes betting and offers.

import { command } from "./api.js";
import { decisionActions, offerActions } from "./choices.js";
import { action, attempt, button, selectField, textField } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { money, parseAmount, plainAmount, withMoney } from "./money.js";

const BY_DEALER = { byDealer: true };

function enterBet({ table, round, seats, settings, lastResult }, seat) {
  const wagers = seats.find((taken) => taken.seat === seat)?.wagers ?? [];
  const before =
    lastResult?.seats.find((played) => played.seat === seat)?.payouts.map(({ wager }) => wager) ?? [];
  const shown = wagers.length ? wagers : before.filter(({ kind }) => kind === "WAGER_KIND_BET");
  const amountField = (label, name, kind, props) => {
    const wager = shown.find((placed) => placed.kind === `WAGER_KIND_${kind}`);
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
  openDialog({
    title: `Bet for seat ${seat}`,
    body: () => [
      h(
        "div.row",
        amountField("Bet", "amount", "BET", { required: true, autofocus: true }),
        selectField(
          "Currency",
          "currency",
          limits.map(({ currency }) => [currency, currency]),
          { chosen: shown[0]?.currency },
        ),
      ),
      limits.some(({ maxSideBet }) => maxSideBet !== "0") &&
        h(
          "div.row",
          amountField("Perfect Pairs", "perfectPairs", "PERFECT_PAIRS"),
          amountField("21+3", "twentyOnePlusThree", "TWENTY_ONE_PLUS_THREE"),
        ),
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
      const amounts = Object.entries(typed).map(([name, text]) => [name, parseAmount(text || "0", currency)]);
      await command("PlayerService/PlaceBet", {
        table,
        round,
        seat,
        currency,
        ...Object.fromEntries(amounts),
        ...BY_DEALER,
      }).catch((refusal) => Promise.reject(new Error(withMoney(refusal.message))));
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
