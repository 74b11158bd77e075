// A past round's felt, step by step.

import { feltView, settledSeats } from "../../table/felt.js";
import { button } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { clockTime } from "../../wording/words.js";

const NOTABLE = /^(irregularity|halt|proposal_|transfer_parked|ruling_|round_amended|round_mended|refused)/;

// Gives its view. It starts at the result.
export function stepper(story) {
  let at = 0;

  function go(index) {
    at = Math.max(0, Math.min(story.steps.length - 1, index));
    redraw();
    queueMicrotask(() => {
      /** @type {HTMLElement} */
      const item = document.querySelector(".steps [aria-current]");
      item?.closest("ol").scrollTo({ top: item.offsetTop - item.closest("ol").clientHeight / 2 });
    });
  }

  function goToCard(direction) {
    let index = at + direction;
    while (story.steps[index] && !/^(card_|revealed)/.test(story.steps[index].kind)) index += direction;
    go(index);
  }

  function stepperView() {
    const { steps, result, rules } = story;
    const step = steps[at];
    if (!step) return null;
    // A slider's place is a property, which the description of a page does not reach.
    queueMicrotask(() => Object.assign(document.querySelector(".transport input") ?? {}, { value: at }));
    const last = at === steps.length - 1;
    const currencyOf = (seat) => result.seats.find((played) => played.seat === seat);
    const seats = last
      ? [...settledSeats(result), ...step.seats.filter(({ seat }) => !currencyOf(seat))]
      : step.seats.map((seat) => ({ ...seat, currency: currencyOf(seat.seat) }));
    const active = (step.seat > 0 || /^(card_dealt|revealed|peeked)$/.test(step.kind)) && step;
    const move = (label, onclick, shortcut, disabled) =>
      button(label, onclick, { "aria-keyshortcuts": shortcut, disabled });
    return h(
      "div.stepper",
      h(
        "section.panel",
        feltView({
          dealerHand: last ? result.dealerHand : step.dealerHand,
          seats,
          common: last ? result.common : step.common,
          rules,
          active: !last && active,
        }),
        h("p.step-text", { "aria-live": "polite" }, step.text),
        h(
          "div.transport",
          move(say("recall-start"), () => go(0), "Home", at === 0),
          move(`◂ ${say("recall-card")}`, () => goToCard(-1), "ArrowLeft", at === 0),
          h("input", {
            type: "range",
            min: 0,
            max: steps.length - 1,
            "aria-label": say("recall-step"),
            oninput: (event) => go(Number(event.target.value)),
          }),
          move(`${say("recall-card")} ▸`, () => goToCard(1), "ArrowRight", last),
          move(say("recall-result"), () => go(steps.length), "End", last),
        ),
      ),
      h(
        "section.panel.flush.steps",
        { "aria-label": say("recall-steps") },
        h("h2", say("recall-step-of", { step: at + 1, steps: steps.length })),
        h(
          "ol",
          steps.map(({ timeMs, kind, text }, index) =>
            h(
              "li",
              button(
                [h("time", clockTime(timeMs)), h("span", NOTABLE.test(kind) && "▲ ", text)],
                () => go(index),
                {
                  "aria-current": index === at && "step",
                  class: NOTABLE.test(kind) ? "notable" : kind === "due" && "muted",
                  tabindex: index === at ? 0 : -1,
                },
              ),
            ),
          ),
        ),
        story.stepsLeftOut > 0 && h("p.more", say("recall-steps-left-out", { count: story.stepsLeftOut })),
      ),
    );
  }

  go(story.steps.length);
  return stepperView;
}
