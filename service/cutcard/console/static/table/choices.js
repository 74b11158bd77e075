// The buttons for a decision and for the offers, for a player or for the dealer who enters them.

import { command } from "../bridge/api.js";
import { action } from "../ui/controls.js";
import { say } from "../wording/say.js";
import { term } from "../wording/words.js";

const KEYS = {
  CHOICE_HIT: "H",
  CHOICE_STAND: "S",
  CHOICE_DOUBLE: "D",
  CHOICE_SPLIT: "V",
  CHOICE_SURRENDER: "U",
};

const choiceText = (choice, free) =>
  free ? say("free-choice", { choice: choice.replace("CHOICE_", "").toLowerCase() }) : term(choice);

// `who` is { player } or { byDealer: true }. `asked` is the prompt with its choices, or null out of turn.
// Each choice keeps its place, whether it is legal now or not.
export const decisionActions = ({ table, settings }, who, asked) =>
  Object.entries(KEYS)
    .filter(([choice]) => choice !== "CHOICE_SURRENDER" || settings.rules.surrender !== "none")
    .map(([choice, shortcut]) =>
      action(
        choiceText(choice, asked?.freeChoices.includes(choice)),
        () => command("PlayerService/Decide", { table, prompt: asked.prompt, choice, ...who }),
        { shortcut, about: asked?.prompt, tone: "open", disabled: !asked?.choices.includes(choice) },
      ),
    );

export const offerActions = ({ table, round }, who, { seat, offers }) =>
  offers.map((offer) =>
    action(term(offer), () => command("PlayerService/AnswerOffer", { table, round, seat, offer, ...who }), {
      about: `${round}/${seat}`,
      tone: "open",
    }),
  );
