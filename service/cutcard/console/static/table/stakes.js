// What lies under a seat's cards: its stakes while the round runs, and its result afterwards.

import { h } from "../ui/dom.js";
import { amount, money, signedMoney, sum } from "../wording/money.js";
import { say } from "../wording/say.js";
import { term } from "../wording/words.js";
import { sideBetName, wagerTitle } from "./side-bets.js";

const isOnHands = (wager) => !sideBetName(wager) && wager.kind !== "WAGER_KIND_INSURANCE";

function resultView(result) {
  const net = BigInt(result.net);
  if (net) return h("span.stake", { class: net > 0n ? "won" : "lost" }, signedMoney(net, result));
  const isVoid = result.payouts.every(({ outcome }) => outcome === "OUTCOME_VOID");
  return h("span.stake", say(isVoid ? "felt-void" : "felt-even"));
}

function wagersView(wagers) {
  const pending = wagers.some(({ state }) => state === "WAGER_STATE_PENDING");
  const onHands = sum(wagers.filter(isOnHands).map((wager) => wager.amount));
  return [
    h("span.stake", { class: pending && "pending" }, money(onHands, wagers[0]), pending && "…"),
    wagers
      .filter((wager) => !isOnHands(wager))
      .map((wager) =>
        h("span.extra", h("span", wagerTitle(wager)), " ", h("b", amount(wager.amount, wager))),
      ),
  ];
}

// A step of a past round has no wagers, but only its hands' stakes and their currency.
function stakeView(seat) {
  if (seat.void) return h("span.stake", say("felt-void"));
  if (seat.result) return resultView(seat.result);
  if (seat.wagers?.length) return wagersView(seat.wagers);
  const known = seat.currency && seat.hands.length > 0;
  return known && h("span.stake", money(sum(seat.hands.map((hand) => hand.stake)), seat.currency));
}

export const stakesView = (seat, playersBehind) =>
  h(
    "div.stakes",
    seat && stakeView(seat),
    seat?.offer === "OFFER_EVEN_MONEY" && h("span.extra", term(seat.offer)),
    playersBehind > 0 && h("span.extra", say("felt-behind", { players: playersBehind })),
  );
