// Every ruling, as a form that shows its effect before it can be confirmed.

import { call, command, isLocal } from "../bridge/api.js";
import { cardText, rankText, SUITS } from "../table/felt.js";
import { wagerTitle } from "../table/side-bets.js";
import { button, notify, selectField, textField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { money, parseAmount } from "../wording/money.js";
import { clockTime, enumWords } from "../wording/words.js";

const CHOOSE = ["", "Choose…"];
const choose = (label, name, options) => selectField(label, name, [CHOOSE, ...options], { required: true });

const cardFields = () =>
  h(
    "div.row",
    choose(
      "Rank",
      "rank",
      [..."A23456789TJQK"].map((rank) => [rank, rankText(rank)]),
    ),
    choose(
      "Suit",
      "suit",
      Object.entries(SUITS).map(([suit, [mark, name]]) => [suit, `${mark}\ufe0e ${name}`]),
    ),
  );

// The open round's reads, in the order that they left the shoe.
function readField(label, state) {
  const ofHand = (hand, place) =>
    hand?.cards.map((card, index) => [hand.reads[index], `${cardText(card)}, ${place}`]) ?? [];
  const reads = [
    ...state.seats.flatMap(({ seat, hands }) => hands.flatMap((hand) => ofHand(hand, `seat ${seat}`))),
    ...ofHand(state.dealerHand, "dealer"),
    ...(state.holeRead === "0" ? [] : [[state.holeRead, "The hole card"]]),
    ...state.setAside.map(({ read, fate, timeMs }) => [
      read,
      `${fate === "FATE_HOLD" ? "Held" : "Burned"} at ${clockTime(timeMs)}`,
    ]),
  ];
  return choose(
    label,
    "read",
    reads.sort(([a], [b]) => a - b),
  );
}

const FATES = [
  ["FATE_DEAL", "Deal it"],
  ["FATE_BURN", "Burn it"],
  ["FATE_STRIKE", "Strike it: no card left the shoe"],
];

// Rulings on the open round of a halted table. `fields(state)` follows the table; `details(values)` is what is sent.
const ON_HALT = {
  resume: {
    label: "Resume",
    fields: ({ queued }) =>
      queued.map(({ read, timeMs, keyed }, index) =>
        choose(
          `Waiting card ${index + 1}, ${keyed ? "keyed in" : "read"} at ${clockTime(timeMs)}`,
          `read-${read}`,
          FATES,
        ),
      ),
    details: (values) => ({
      reads: Object.fromEntries(
        Object.keys(values)
          .filter((name) => name.startsWith("read-"))
          .map((name) => [name.slice(5), values[name]]),
      ),
    }),
  },
  keyCard: {
    label: "Key in a card",
    fields: cardFields,
    details: ({ rank, suit }) => ({ card: rank + suit }),
  },
  correctCard: {
    label: "Correct a card",
    fields: (state) => [readField("The card that was read wrongly", state), cardFields()],
    details: ({ read, rank, suit }) => ({ read, card: rank + suit }),
  },
  insertCard: {
    label: "Insert a card",
    fields: (state) => [readField("The missed card came just before", state), cardFields()],
    details: ({ read, rank, suit }) => ({ beforeRead: read, card: rank + suit }),
  },
  strikeCard: {
    label: "Strike a card",
    fields: (state) => readField("The card that never left the shoe", state),
    details: ({ read }) => ({ read }),
  },
  voidSeat: {
    label: "Void a seat",
    fields: ({ seats }) =>
      choose(
        "Seat",
        "seat",
        seats.filter((seat) => seat.wagers.length && !seat.void).map(({ seat }) => [seat, `Seat ${seat}`]),
      ),
    details: ({ seat }) => ({ seat: Number(seat) }),
  },
  voidRound: { label: "Void the round" },
};

// With no tokens there is no name to take from one, so the supervisor types theirs, once.
let typedName = "";

export const effectView = ({ lines, moved, needsSecondSupervisor }) =>
  h(
    "div.effect",
    { role: "status" },
    h("h3", "What this does"),
    h(
      "ul",
      lines.map((line) => h("li", line)),
    ),
    Object.keys(moved).length > 0 &&
      h(
        "p",
        h("b", "Money moved: "),
        Object.entries(moved)
          .map(([currency, minor]) => money(minor, currency))
          .join(", "),
      ),
    needsSecondSupervisor && h("p", h("b", "▲ A second supervisor must approve it.")),
  );

// A ruling can be accepted and still not have the effect that was previewed.
function outcome(label, kind, events) {
  const first = (name) => events.find((event) => event[name])?.[name];
  if (first("rulingProposed"))
    return ["proposed: a second supervisor must approve it in the pit view", { good: true }];
  if (kind === "approve" && !first("rulingMade")) return [first("proposalClosed").text];
  if (first("irregularity")?.halts) return [first("irregularity").text];
  return [`${label}: done`, { good: true }];
}

// `round` and `halt` pin the ruling to what the supervisor was looking at.
function openRuling({ table, round = "", halt, kind, label, fields, details, done }) {
  let effect = null;
  let edits = 0;
  async function submit({ reason, supervisor = "", ...values }) {
    typedName = supervisor;
    const ruling = { supervisor, reason, [kind]: details?.(values) ?? {} };
    const request = { table, round, halt, ruling };
    const [shown, editsBefore] = [effect, edits];
    effect = null;
    // The table may have moved since the preview, and what is confirmed must be what was shown.
    const now = (await call("PitService/PreviewRuling", request)).effect;
    if (edits !== editsBefore) return true;
    if (JSON.stringify(now.lines) !== JSON.stringify(shown?.lines)) {
      effect = now;
      if (shown) throw new Error("the table has changed, and so has the effect: read it again");
      return true;
    }
    const { update } = await command("PitService/Rule", request);
    notify(...outcome(label, kind, update.events));
    done?.();
    return false;
  }
  openDialog({
    title: `${label} · ${table}`,
    body: () => [
      fields?.(),
      textField("Reason", "reason", { required: true, maxlength: 500 }),
      isLocal() &&
        textField("Supervisor’s name", "supervisor", {
          required: true,
          maxlength: 64,
          value: ["approve", "reject"].includes(kind) ? "" : typedName,
        }),
      effect && effectView(effect),
    ],
    changed: () => {
      effect = null;
      edits++;
    },
    submitLabel: () =>
      !effect ? "Preview" : effect.needsSecondSupervisor && kind !== "approve" ? "Propose" : "Confirm",
    submit,
  });
}

const rulingButton = (ruling, props) =>
  button(ruling.label, () => openRuling(ruling), { key: ruling.label, ...props });

// `current()` gives the table's newest state, since reads may queue while a form is open.
export function tableRulings(current) {
  const { table, round, halt, status, nextStatus } = current();
  const coming = nextStatus === "TABLE_STATUS_UNSPECIFIED" ? status : nextStatus;
  const plain = (kind, label, props) => rulingButton({ table, kind, label }, props);
  return [
    halt
      ? Object.entries(ON_HALT).map(([kind, { label, fields, details }]) =>
          rulingButton(
            {
              table,
              round,
              halt: halt.id,
              kind,
              label,
              details,
              fields: fields && (() => fields(current())),
            },
            { class: { resume: "primary", voidRound: "danger" }[kind] },
          ),
        )
      : plain("halt", "Halt", { class: "danger" }),
    coming === "TABLE_STATUS_OPEN" ? plain("pause", "Pause") : plain("open", "Open"),
    coming !== "TABLE_STATUS_CLOSED" && plain("close", "Close table"),
  ];
}

// A proposal never shows a card that is keyed in or inserted, so the second supervisor keys it in too.
export function proposalButtons(table, { id, ruling }) {
  const hidesCard = Boolean(ruling.keyCard || ruling.insertCard);
  const dismiss = (kind, label) => rulingButton({ table, kind, label, details: () => ({ proposal: id }) });
  return [
    rulingButton(
      {
        table,
        kind: "approve",
        label: "Approve",
        fields: () => hidesCard && [h("p", "Look at the card yourself, and key it in."), cardFields()],
        details: ({ rank, suit }) => ({ proposal: id, card: hidesCard ? rank + suit : "" }),
      },
      { class: "primary" },
    ),
    dismiss("reject", "Reject"),
    dismiss("withdraw", "Withdraw"),
  ];
}

export function settledRulings(table, { round, seats }, done) {
  const payouts = seats.flatMap((seat) => seat.payouts);
  const payoutText = ({ wager, amount }) =>
    `Seat ${wager.seat}, ${wagerTitle(wager)} of ${money(wager.amount, wager)}: paid ${money(amount, wager)}`;
  return [
    rulingButton({
      table,
      done,
      kind: "adjust",
      label: "Adjust a payout",
      fields: () => [
        choose(
          `Wager in round ${round}`,
          "wager",
          payouts.map((payout) => [payout.wager.id, payoutText(payout)]),
        ),
        textField("All that should have come back, with the stake", "payout", {
          required: true,
          inputmode: "decimal",
        }),
      ],
      details: ({ wager, payout }) => ({
        round,
        wager,
        payout: parseAmount(payout, payouts.find((paid) => paid.wager.id === wager).wager),
      }),
    }),
    rulingButton({
      table,
      done,
      kind: "voidSettled",
      label: "Void settled round",
      fields: () =>
        choose(`What to void in round ${round}`, "seat", [
          [0, "Every seat"],
          ...seats.map(({ seat }) => [seat, `Seat ${seat}`]),
        ]),
      details: ({ seat }) => ({ round, seat: Number(seat) }),
    }),
  ];
}

export const parkedCause = (cause) =>
  cause === "HELD" ? "Held since a backup was restored. Reconcile with the wallet first." : cause;

export const resolveButton = ({ table, transfer, cause }, done) =>
  rulingButton({
    table,
    done,
    kind: "resolveTransfer",
    label: "Resolve",
    fields: () => [
      h(
        "p",
        `${enumWords(transfer.kind)} of ${money(transfer.amount, transfer)} for `,
        h("bdi", transfer.player),
        `: ${parkedCause(cause)}`,
      ),
      choose(`Transfer ${transfer.id}`, "how", [
        ["again", cause === "HELD" ? "Send it to the wallet" : "Send it to the wallet again"],
        ["outside", "It was settled by other means"],
      ]),
    ],
    details: ({ how }) => ({ transfer: transfer.id, settledOutside: how === "outside" }),
  });
