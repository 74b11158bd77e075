// What became of a round's wins and rollbacks.

import { badge, grid } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money } from "../../wording/money.js";
import { say } from "../../wording/say.js";

const TONES = { TRANSFER_STATE_TAKEN: "good", TRANSFER_STATE_PARKED: "bad", TRANSFER_STATE_OWED: "warn" };

// For a payment or for one of its transfers. A wager that no wallet staked has neither.
export const paymentBadge = (payment) =>
  payment ? badge(TONES[payment.state] ?? "quiet", say("payment-state", { state: payment.state })) : "–";

const transferRow = (outcome) => [
  h("bdi", outcome.transfer.player),
  say("payment-kind", { kind: outcome.transfer.kind }),
  money(outcome.transfer.amount, outcome.transfer),
  h(
    "div.badges",
    paymentBadge(outcome),
    h("span.wrap", outcome.text),
    Number(outcome.shortfall) > 0 &&
      badge("warn", say("payment-short", { amount: money(outcome.shortfall, outcome.transfer) })),
  ),
  h("span.wrap.muted", outcome.transfer.id),
];

export const transfersView = ({ payments, paymentsLeftOut }) =>
  payments.length > 0 &&
  h(
    "section.panel.flush",
    { "aria-label": say("payment-title") },
    h("h2", say("payment-title")),
    grid(
      [
        say("payment-player"),
        say("payment-transfer"),
        `${say("payment-amount")}>`,
        say("payment-wallet"),
        say("payment-id"),
      ],
      payments.flatMap(({ transfers }) => transfers.map(transferRow)),
    ),
    paymentsLeftOut > 0 && h("p.more", say("payment-left-out", { count: paymentsLeftOut })),
  );
