// The buttons for a decision and for the offers, for a player or for the dealer who enters them.

import { command } from "../bridge/api.js";
import { action } from "../ui/controls.js";
import { enumWords } from "../wording/words.js";

const KEYS = {
  CHOICE_HIT: "H",
  CHOICE_STAND: "S",
  CHOICE_DOUBLE: "D",
  CHOICE_SPLIT: "V",
  CHOICE_SURRENDER: "U",
};

// `who` is { player } or { byDealer: true }. Each choice keeps its place, whether it is legal now or not.
export const decisionActions = ({ table, due, settings }, who, asked) =>
  Object.entries(KEYS)
    .filter(([choice]) => choice !== "CHOICE_SURRENDER" || settings.rules.surrender !== "none")
    .map(([choice, shortcut]) =>
      action(
        asked && due.freeChoices.includes(choice)
          ? `Free ${enumWords(choice).toLowerCase()}`
          : enumWords(choice),
        () => command("PlayerService/Decide", { table, prompt: due.prompt, choice, ...who }),
        { shortcut, about: due.prompt, tone: "open", disabled: !asked || !due.choices.includes(choice) },
      ),
    );

export const offerActions = ({ table, round }, who, { seat, offers }) =>
  offers.map((offer) =>
    action(
      enumWords(offer),
      () => command("PlayerService/AnswerOffer", { table, round, seat, offer, ...who }),
      { about: `${round}/${seat}`, tone: "open" },
    ),
  );
