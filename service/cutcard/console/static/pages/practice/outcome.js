// A visitor's last result. The tab keeps it, since the table remembers only its own last round.

import { wagerTitle } from "../../table/side-bets.js";
import { money, signedMoney, sum } from "../../wording/money.js";
import { say } from "../../wording/say.js";
import { term } from "../../wording/words.js";

const SAVED = "outcome";

export class Outcome {
  #kept;

  constructor(visit) {
    const saved = JSON.parse(sessionStorage.getItem(SAVED));
    this.#kept = saved?.visit === visit ? saved : { visit, round: "", positions: {} };
  }

  get round() {
    return this.#kept.round;
  }

  // The result of one position: the visitor's own seat, a bet behind, or their common hand.
  add(round, result) {
    const others = round === this.round ? this.#kept.positions : {};
    this.#keep(round, { ...others, [result.seat]: result });
  }

  clear() {
    this.#keep(this.round, {});
  }

  #keep(round, positions) {
    Object.assign(this.#kept, { round, positions });
    sessionStorage.setItem(SAVED, JSON.stringify(this.#kept));
  }

  // "" if there is none.
  text() {
    const results = Object.values(this.#kept.positions);
    if (!results.length) return "";
    const net = signedMoney(sum(results.map((result) => result.net)), results[0]);
    const payouts = results.flatMap(({ payouts }) => payouts.flatMap(payoutText));
    return [say("practice-last-round", { net }), ...payouts].join(" ");
  }
}

function payoutText({ wager, outcome, line, explanation, freeWin }) {
  const values = {
    wager: wager.behind ? say("practice-behind", { seat: wager.seat }) : wagerTitle(wager),
    outcome: term(outcome).toLowerCase(),
    // The line's own name is a code, which no language has worded.
    line: explanation,
  };
  const free = freeWin === "0" ? [] : [say("practice-free-won", { amount: money(freeWin, wager) })];
  return [say(line ? "practice-payout-line" : "practice-payout", values), ...free];
}
