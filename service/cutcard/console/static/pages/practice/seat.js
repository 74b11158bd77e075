// A visitor's seat: betting, the offers, decisions and the result.

import { call, command } from "../../bridge/api.js";
import { decisionActions, offerActions } from "../../table/choices.js";
import { liveFelt, totalText } from "../../table/felt.js";
import { LiveTable, rulesButton, shoeView } from "../../table/live-table.js";
import { sideBetsIn, wagerTitle } from "../../table/side-bets.js";
import { action, attempt, button, fact, notify } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { amount, money, signedMoney } from "../../wording/money.js";
import { enumWords, headline, tableName } from "../../wording/words.js";

const CHIPS = [1n, 5n, 10n, 25n, 100n];

export function seatPlace({ table, seat, player }, leaveButton) {
  const live = new LiveTable(table, { player, onEvent });
  const sides = new Set();
  let chip = CHIPS[2];
  let balance = null;
  let outcome = null;
  let balanceAsks = 3;

  // Betting waits for a seated player, so the visitor has time to look around.
  attempt(() => command("PlayerService/TakeSeat", { table, seat, player }));

  function onEvent({ wager, roundEnded }) {
    if (wager?.seat === seat && wager.state === "WAGER_STATE_FAILED")
      notify(`the wallet refused your stake: ${wager.reason}`);
    const result = roundEnded?.seats.find((played) => played.seat === seat);
    if (result) outcome = { ...result, round: roundEnded.round };
    // A win reaches the wallet a moment after the round ends, so one look is not enough.
    if (result || wager?.seat === seat) balanceAsks = 3;
  }

  async function beat() {
    if (!balanceAsks || !live.state?.settings?.wallet) return;
    balanceAsks--;
    balance = await call("PlayerService/GetBalance", {
      player,
      currency: live.state.settings.limits[0].currency,
    }).catch(() => null);
    redraw();
  }

  function betting({ round, settings }, mine) {
    const { currency, minBet, maxBet } = settings.limits[0];
    const offered = sideBetsIn(settings, settings.limits[0]);
    const chips = CHIPS.filter((times) => times * BigInt(minBet) <= BigInt(maxBet));
    const stake = (chips.includes(chip) ? chip : chips.at(-1)) * BigInt(minBet);
    const toggle = (text, pressed, flip, kind) =>
      button(
        text,
        () => {
          flip();
          redraw();
        },
        { class: kind, "aria-pressed": String(pressed) },
      );
    const side = ({ name, title, min }) =>
      toggle(
        `${title} ${amount(min, currency)}`,
        sides.has(name),
        () => sides.delete(name) || sides.add(name),
        "side",
      );
    async function bet() {
      const sideBets = offered
        .filter(({ name }) => sides.has(name))
        .map(({ name, min }) => ({ name, amount: min }));
      await command("PlayerService/PlaceBet", {
        table,
        round,
        seat,
        player,
        currency,
        amount: String(stake),
        sideBets,
      });
      outcome = null;
      // The bet stands even if the timer closed the betting first.
      await command("PlayerService/Ready", { table, round, player }).catch(() => {});
    }
    return [
      h(
        "div.chips",
        { role: "group", "aria-label": "Stake" },
        chips.map((times) => {
          const value = times * BigInt(minBet);
          return toggle(
            amount(value, currency).replace(/\.0+$/, ""),
            value === stake,
            () => (chip = times),
            `chip chip-${times}`,
          );
        }),
        offered.map(side),
      ),
      action(`Bet ${money(stake, currency)}`, bet, {
        shortcut: "B",
        about: round,
        due: !mine?.wagers.length,
      }),
    ];
  }

  // What to say, and which buttons to show.
  function turn(state) {
    const { due } = state;
    const mine = state.seats.find((taken) => taken.seat === seat);
    const offers = due.offers.find((open) => open.seat === seat);
    const asked = due.kind === "DUE_KIND_DECISION" && due.seat === seat;
    const shows = () => `The dealer shows ${totalText(state.dealerHand).replace("Ace", "an ace")}.`;
    const decisions = decisionActions(state, { player }, asked);
    if (due.kind === "DUE_KIND_BETS") {
      return [
        mine?.wagers.length ? "Your bet is in" : "Place your bet",
        outcome ? outcomeText(outcome, state.settings) : "Choose a chip, then bet.",
        betting(state, mine),
      ];
    }
    if (offers)
      return [
        "Take an offer?",
        shows(),
        offerActions(state, { player }, { seat, offers: [...offers.offers, "OFFER_DECLINE"] }),
      ];
    if (asked) return [`Your turn: ${totalText(mine.hands[due.hand - 1]).toLowerCase()}`, shows(), decisions];
    if (state.halt)
      return ["The table is halted", "A supervisor is on the way. Your stake is safe.", decisions];
    const waiting = {
      DUE_KIND_PEEK: "The dealer peeks",
      DUE_KIND_REVEAL: "The dealer reveals",
      DUE_KIND_END: "Settling",
      DUE_KIND_SHOE: "Changing the shoe",
      DUE_KIND_BURN: "Burning a card",
    };
    const idle = outcome ? outcomeText(outcome, state.settings) : "You can bet when the next round opens.";
    return [
      waiting[due.kind] ?? headline(state),
      mine?.wagers.length ? "Your hand is in play." : idle,
      decisions,
    ];
  }

  function view() {
    const { state } = live;
    if (!state?.due) return null;
    const [title, detail, buttons] = turn(state);
    return h(
      "div.station",
      h(
        "div.bar",
        h("h2", tableName(state)),
        h(
          "dl.facts",
          fact("Your seat", seat),
          balance && fact("Play money", money(balance.balance, balance.currency)),
          fact("Dealer", state.dealer || "Nobody"),
          fact("Shoe", shoeView(state.shoe)),
        ),
        h("div.tools", rulesButton(state), leaveButton),
      ),
      h(
        "section.prompt.player",
        h("div", { "aria-live": "polite" }, h("h1", title), h("p", detail)),
        live.timerView(),
      ),
      liveFelt(state, {
        mine: seat,
        linger: outcome?.round === state.lastResult?.round && state.due.kind === "DUE_KIND_BETS",
      }),
      h("div.actions", buttons),
    );
  }

  return { view, beat };
}

function outcomeText({ net, currency, payouts }, settings) {
  const parts = payouts.flatMap(({ wager, outcome, line, freeWin }) => [
    `${wagerTitle(wager, settings)}: ${enumWords(outcome).toLowerCase()}${line && ` (${line})`}`,
    ...(freeWin === "0" ? [] : [`Free stakes won ${money(freeWin, currency)}`]),
  ]);
  return `Last round ${signedMoney(net, currency)}. ${parts.join(". ")}.`;
}
