// A visitor who plays: at a seat, behind one, or on a common hand. The table says what each position may do.

import { call, command } from "../../bridge/api.js";
import { decisionActions, offerActions } from "../../table/choices.js";
import { liveFelt, totalText } from "../../table/felt.js";
import { LiveTable, rulesButton, shoeView } from "../../table/live-table.js";
import { attempt, badge, fact, notify } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { money } from "../../wording/money.js";
import { canSay, say } from "../../wording/say.js";
import { dueName, headline, isCommon, tableName } from "../../wording/words.js";
import { bettingFor } from "./betting.js";
import { Outcome } from "./outcome.js";

// A win reaches the wallet a moment after the round ends, so one look is not enough.
const BALANCE_ASKS = 3;

export function seatPlace(visit, leaveButton) {
  const { table, seat, player } = visit;
  const live = new LiveTable(table, { player, onEvent, onState });
  const outcome = new Outcome(visit.id);
  const betting = bettingFor(visit, () => outcome.clear());
  let positions = [];
  let asking = false;
  let seated = false;
  let balance = null;
  let balanceAsks = BALANCE_ASKS;

  function onEvent({ wager: ofSeat, playerEvent, roundEnded }) {
    const wager = [ofSeat, playerEvent?.wager].find((each) => each?.player === player);
    if (wager?.state === "WAGER_STATE_FAILED")
      notify(say("practice-stake-refused", { reason: wager.reason }));
    if (playerEvent?.player === player && playerEvent.settled)
      outcome.add(playerEvent.round, playerEvent.settled);
    if (roundEnded) noteOwnSeat(roundEnded);
    if (wager || roundEnded) balanceAsks = BALANCE_ASKS;
  }

  function noteOwnSeat({ round, seats }) {
    const result = seats.find((played) => played.player === player);
    if (result) outcome.add(round, result);
  }

  function onState({ settings, lastResult }) {
    if (!settings) return;
    // Betting waits for a seated player, so the visitor has time to look around.
    if (!seated && !isCommon(settings.rules))
      attempt(() => command("PlayerService/TakeSeat", { table, seat, player }));
    seated = true;
    // It ended while the page was away.
    if (lastResult && lastResult.round !== outcome.round) noteOwnSeat(lastResult);
    askPositions();
  }

  // One call at a time, and another if the table has moved on meanwhile.
  async function askPositions() {
    if (asking) return;
    asking = true;
    const { sequence } = live.state;
    const answer = await call("PlayerService/GetPositions", { table, players: [player] }).catch(() => null);
    positions = answer?.positions ?? positions;
    asking = false;
    redraw();
    if (live.state.sequence !== sequence) askPositions();
  }

  async function beat() {
    if (!balanceAsks || !live.state?.settings?.wallet) return;
    balanceAsks--;
    const { currency } = live.state.settings.limits[0];
    balance = await call("PlayerService/GetBalance", { player, currency }).catch(() => null);
    redraw();
  }

  // The visitor's turn, if it is: its prompt, choices and hand.
  function question({ due }) {
    const own = positions.find(({ choices, prompt }) => choices.length && prompt === due.prompt);
    if (!own) return null;
    const { hand, freeChoices } = due.paths.find(({ name }) => name === own.path) ?? due;
    return { prompt: own.prompt, choices: own.choices, freeChoices, hand: own.hands[hand - 1] };
  }

  function dealerShows({ dealerHand }) {
    const ace = dealerHand.soft && dealerHand.cards.length === 1;
    return ace
      ? say("practice-dealer-shows-ace")
      : say("practice-dealer-shows", { total: totalText(dealerHand) });
  }

  function waitingText(state) {
    const own = `practice-wait-${dueName(state.due)}`;
    if (canSay(own)) return say(own);
    return state.due.paths.length ? say("practice-others-decide") : headline(state);
  }

  // What to say, and which buttons to show.
  function turn(state) {
    const { due } = state;
    const last = outcome.text();
    if (due.kind === "DUE_KIND_BETS") {
      const hasBet = positions.length > 0;
      const title = say(hasBet ? "practice-bet-is-in" : "practice-place-bet");
      return [title, last || (hasBet ? due.text : say("practice-choose-chip")), betting(state, hasBet)];
    }
    const offered = due.kind === "DUE_KIND_OFFERS" && positions.find(({ offers }) => offers.length);
    if (offered) {
      const offers = { seat: offered.seat, offers: [...offered.offers, "OFFER_DECLINE"] };
      return [
        say("practice-take-offer"),
        dealerShows(state),
        h("div.actions", offerActions(state, { player }, offers)),
      ];
    }
    const asked = question(state);
    const decisions = h("div.actions", decisionActions(state, { player }, asked));
    if (asked)
      return [
        say("practice-your-turn", { total: totalText(asked.hand).toLowerCase() }),
        dealerShows(state),
        decisions,
      ];
    if (state.halt) return [say("practice-halted"), say("practice-halted-detail"), decisions];
    if (!positions.length) return [waitingText(state), last || say("practice-next-round"), decisions];
    const riding = positions.every(({ behind }) => behind);
    return [
      waitingText(state),
      riding ? say("practice-riding", { seat: positions[0].seat }) : say("practice-in-play"),
      decisions,
    ];
  }

  function view() {
    const { state } = live;
    if (!state?.due) return null;
    const [title, detail, buttons] = turn(state);
    const common = isCommon(state.settings.rules);
    const players = state.crowd?.deciding;
    const showsResult = outcome.round === state.lastResult?.round && outcome.text() !== "";
    return h(
      "div.station",
      h(
        "div.bar",
        h("h2", tableName(state)),
        h(
          "dl.facts",
          !common && fact(say("practice-your-seat"), seat),
          balance && fact(say("practice-money"), money(balance.balance, balance.currency)),
          fact(say("bar-dealer"), state.dealer || say("bar-nobody")),
          fact(say("bar-shoe"), shoeView(state.shoe)),
        ),
        h("div.tools", rulesButton(state), leaveButton),
      ),
      h(
        "section.prompt.player",
        h("div", { "aria-live": "polite" }, h("h1", title), h("p", detail)),
        players > 0 && badge("quiet", say("felt-deciding", { players })),
        live.timerView({ forPlayer: true }),
      ),
      liveFelt(state, {
        mine: seat,
        ownHands: positions[0]?.hands.filter(({ cards }) => cards.length),
        linger: showsResult && state.due.kind === "DUE_KIND_BETS",
      }),
      buttons,
    );
  }

  return { view, beat };
}
