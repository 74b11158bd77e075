// A visitor's chips and side bets, and the buttons that place them: on their own hand, or behind another seat.

import { command } from "../../bridge/api.js";
import { sideBetsIn } from "../../table/side-bets.js";
import { action, button } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { amount, money, shortAmount } from "../../wording/money.js";
import { say } from "../../wording/say.js";
import { isCommon } from "../../wording/words.js";

const CHIPS = [1n, 5n, 10n, 25n, 100n];

function toggle(text, kind, pressed, flip) {
  const onclick = () => {
    flip();
    redraw();
  };
  return button(text, onclick, { class: kind, "aria-pressed": String(pressed) });
}

// Gives `view(state, hasBet)`.
export function bettingFor({ table, seat, player }, onBet) {
  const sides = new Set();
  let chip = CHIPS[2];

  return ({ round, settings, seats }, hasBet) => {
    const [limits] = settings.limits;
    const offered = sideBetsIn(settings, limits);
    const chips = CHIPS.filter((times) => times * BigInt(limits.minBet) <= BigInt(limits.maxBet));
    const stake = (chips.includes(chip) ? chip : chips.at(-1)) * BigInt(limits.minBet);
    const common = isCommon(settings.rules);

    async function place(where) {
      const { currency } = limits;
      await command("PlayerService/PlaceBet", {
        table,
        round,
        player,
        currency,
        amount: String(stake),
        ...where,
      });
      onBet();
      // The bet stands even if the timer closed the betting first.
      if (!common) await command("PlayerService/Ready", { table, round, player }).catch(() => {});
    }
    const sideBets = offered
      .filter(({ name }) => sides.has(name))
      .map(({ name, min }) => ({ name, amount: min }));
    const chipView = (times) => {
      const value = times * BigInt(limits.minBet);
      return toggle(shortAmount(value, limits), `chip chip-${times}`, value === stake, () => (chip = times));
    };
    const sideView = ({ name, title, min }) =>
      toggle(
        `${title} ${amount(min, limits)}`,
        "side",
        sides.has(name),
        () => sides.delete(name) || sides.add(name),
      );
    const behindView = (other) =>
      action(say("practice-behind", { seat: other.seat }), () => place({ seat: other.seat, behind: {} }), {
        shortcut: String(other.seat),
        about: round,
        tone: "minor",
      });
    const others = settings.rules.betBehind ? seats.filter((other) => other.seat !== seat) : [];

    return [
      others.length > 0 && h("div.actions.entry", others.map(behindView)),
      h(
        "div.actions",
        h(
          "div.chips",
          { role: "group", "aria-label": say("practice-stake") },
          chips.map(chipView),
          offered.map(sideView),
        ),
        action(
          say("practice-bet", { amount: money(stake, limits) }),
          () => place({ seat: common ? 0 : seat, sideBets }),
          {
            shortcut: "B",
            about: round,
            due: !hasBet,
          },
        ),
      ),
    ];
  };
}
