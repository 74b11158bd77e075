// A table's side bets, and the names of wagers.

import { term } from "../wording/words.js";

// These two have kinds of wager of their own, and are what a table has if its settings name none.
const UNNAMED = [
  { name: "perfect_pairs", title: "Perfect Pairs", kind: "WAGER_KIND_PERFECT_PAIRS", limits: [] },
  { name: "21+3", title: "21+3", kind: "WAGER_KIND_TWENTY_ONE_PLUS_THREE", limits: [] },
];

const sideBetsOf = (settings) => (settings?.sideBets.length ? settings.sideBets : UNNAMED);

// Those that are taken in one of `settings.limits`, each with its own `min` and `max`.
export const sideBetsIn = (settings, { currency, minSideBet, maxSideBet }) =>
  sideBetsOf(settings)
    .map(({ name, title, limits }) => ({
      name,
      title,
      min: minSideBet,
      max: maxSideBet,
      ...limits.find((own) => own.currency === currency),
    }))
    .filter(({ max }) => max !== "0");

export const sideBetName = (wager) => wager.sideBet || UNNAMED.find(({ kind }) => kind === wager.kind)?.name;

// A wager of engine 1 has no title, but only its kind.
export const wagerTitle = ({ sideBetTitle, kind }) =>
  sideBetTitle || (UNNAMED.find((bet) => bet.kind === kind)?.title ?? term(kind));
