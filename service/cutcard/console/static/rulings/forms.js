// What each kind of ruling asks for. Which kinds are open, and on what, is the table's to say.

import { rankText, suitText } from "../table/felt.js";
import { selectField, textField } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { parseAmount } from "../wording/money.js";
import { say } from "../wording/say.js";
import { clockTime } from "../wording/words.js";

const FATES = ["FATE_DEAL", "FATE_BURN", "FATE_STRIKE"].map((fate) => [fate, say("ruling-fate", { fate })]);

export const choose = (label, name, options) =>
  selectField(label, name, [["", say("ruling-choose")], ...options], { required: true });

export const cardFields = () =>
  h(
    "div.row",
    choose(
      say("ruling-rank"),
      "rank",
      [..."A23456789TJQK"].map((rank) => [rank, rankText(rank)]),
    ),
    choose(
      say("ruling-suit"),
      "suit",
      [..."shdc"].map((suit) => [suit, `${suitText(suit)} ${say("ruling-suit-name", { suit })}`]),
    ),
  );

const withCard = { fields: cardFields, details: ({ rank, suit }) => ({ card: rank + suit }) };

// One choice covers all the waiting cards, and any of them can then be made an exception.
function fateFields({ queued }) {
  const label = ({ timeMs, keyed }, index) =>
    say(keyed ? "ruling-keyed-card" : "ruling-waiting-card", { number: index + 1, time: clockTime(timeMs) });
  if (queued.length < 2) return queued.map((card) => choose(label(card, 0), `read-${card.read}`, FATES));
  return [
    choose(say("ruling-all-waiting", { count: queued.length }), "all", FATES),
    h(
      "details.exceptions",
      h("summary", say("ruling-exceptions")),
      queued.map((card, index) =>
        selectField(label(card, index), `read-${card.read}`, [["", say("ruling-as-the-rest")], ...FATES]),
      ),
    ),
  ];
}

// Only the cards that the form showed: the table refuses the ruling if another has come since.
const fatesIn = (values) =>
  Object.fromEntries(
    Object.keys(values)
      .filter((name) => name.startsWith("read-"))
      .map((name) => [name.slice("read-".length), values[name] || values.all]),
  );

function payoutIn({ target, payout }, { result }) {
  const { wager } = [...result.seats, ...result.positions]
    .flatMap((seat) => seat.payouts)
    .find((paid) => paid.wager.id === target);
  return { payout: parseAmount(payout, wager) };
}

/**
 * @typedef {object} Form
 * @property {string} label
 * @property {string} [tone]
 * @property {string[]} [target] The fields that tell this kind's options apart, and the label of their list.
 * @property {(scene: any) => unknown} [fields]
 * @property {(values: any, scene: any) => object} [details] What it adds to the option that was chosen.
 */

/** @type {Record<string, Form>} */
export const TABLE_FORMS = {
  halt: { label: say("ruling-halt"), tone: "danger" },
  resume: {
    label: say("ruling-resume"),
    tone: "primary",
    fields: fateFields,
    details: (values) => ({ reads: fatesIn(values) }),
  },
  keyCard: { label: say("ruling-key-card"), ...withCard },
  correctCard: { label: say("ruling-correct-card"), target: ["read", say("ruling-wrong-card")], ...withCard },
  insertCard: {
    label: say("ruling-insert-card"),
    target: ["beforeRead", say("ruling-next-card")],
    ...withCard,
  },
  strikeCard: { label: say("ruling-strike-card"), target: ["read", say("ruling-false-card")] },
  voidSeat: { label: say("ruling-void-seat"), target: ["seat path", say("ruling-seat")] },
  voidRound: { label: say("ruling-void-round"), tone: "danger" },
  freeSeat: { label: say("ruling-free-seat"), target: ["seat", say("ruling-seat")] },
  pause: { label: say("ruling-pause") },
  open: { label: say("ruling-open") },
  close: { label: say("ruling-close") },
};

/** @type {Record<string, Form>} */
export const SETTLED_FORMS = {
  adjust: {
    label: say("ruling-adjust"),
    target: ["wager", say("ruling-wager")],
    fields: () => textField(say("ruling-payout"), "payout", { required: true, inputmode: "decimal" }),
    details: payoutIn,
  },
  adjustHand: {
    label: say("ruling-adjust-hand"),
    target: ["seat path hand", say("ruling-hand")],
    fields: () =>
      textField(say("ruling-percent"), "percent", { required: true, type: "number", min: 0, max: 1000 }),
    details: ({ percent }) => ({ percent: Number(percent) }),
  },
  voidSettled: {
    label: say("ruling-void-settled"),
    target: ["seat path player", say("ruling-what-to-void")],
  },
};

/** @type {(ruling: any) => Record<string, Form>} */
export const proposalForms = ({ keyCard, insertCard }) => ({
  approve: {
    label: say("ruling-approve"),
    tone: "primary",
    // A proposal never shows a card that is keyed in or inserted, so the second supervisor keys it in too.
    ...((keyCard || insertCard) && { ...withCard, fields: () => [h("p", say("ruling-look")), cardFields()] }),
  },
  reject: { label: say("ruling-reject") },
  withdraw: { label: say("ruling-withdraw") },
});
