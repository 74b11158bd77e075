// A past round's crowd: its totals, and the way to one player's story.

import { grid, textField } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, signedMoney } from "../../wording/money.js";
import { say } from "../../wording/say.js";

function follow(event) {
  event.preventDefault();
  const query = new URLSearchParams(location.search);
  query.set("who", String(new FormData(event.target).get("who")).trim());
  location.assign(`/recall?${query}`);
}

export const placeName = ({ seat, behind }, { common }) =>
  common ? say("recall-common-hand") : behind ? say("recall-behind", { seat }) : seat;

// `who` is the player whose story is told, if any.
export function crowdView(result, who) {
  if (!result.crowd.length) return null;
  const found = result.positions.length > 0;
  return h(
    "section.panel",
    { "aria-label": say("recall-crowd") },
    h("h2", say("recall-crowd")),
    grid(
      [
        say("recall-seat"),
        ...[say("recall-players"), say("recall-staked"), say("recall-payout"), say("recall-net")].map(
          (head) => `${head}>`,
        ),
      ],
      result.crowd.map((total) => [
        placeName({ seat: total.seat, behind: true }, result),
        total.positions,
        money(total.staked, total),
        money(total.paid, total),
        signedMoney(BigInt(total.paid) - BigInt(total.staked), total),
      ]),
    ),
    h(
      "form.search",
      { onsubmit: follow, role: "search" },
      textField(say("recall-player"), "who", { value: who }),
      h("button", say("recall-tell-player")),
    ),
    !found && h("p.muted", say(who ? "recall-not-in-crowd" : "recall-name-a-player")),
  );
}
