// The transfers that wait for a supervisor, and what the wallet says to one that is sent again.

import { call, hasRole } from "../../bridge/api.js";
import { openRuling } from "../../rulings/confirming.js";
import { choose } from "../../rulings/forms.js";
import { button, notify } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { money } from "../../wording/money.js";
import { say } from "../../wording/say.js";

const MAX_SHOWN = 50;

export const transferName = (transfer) =>
  say("pit-transfer", {
    kind: transfer.kind,
    amount: money(transfer.amount, transfer),
    player: transfer.player,
  });

export class Parked {
  #items = [];
  // By transfer: the record of this page's ruling that sent it again, and the wallet's latest answer.
  #sentAt = new Map();
  #answers = new Map();
  #asked = 0;

  countAt(table) {
    return this.#items.filter((item) => item.table === table).length;
  }

  async load() {
    const asked = ++this.#asked;
    const listed = await call("PitService/ListParkedTransfers").catch(() => null);
    if (listed && asked === this.#asked) this.#items = listed.transfers;
    this.#tellAnswers();
    redraw();
  }

  follow(updates) {
    let changed = false;
    for (const { sequence, events } of updates) {
      for (const { transferParked, transferOutcome, rulingMade } of events) {
        const transfer = (transferParked ?? transferOutcome)?.transfer;
        if (this.#sentAt.has(transfer?.id))
          this.#answers.set(transfer.id, { sequence, transfer, taken: !transferParked });
        changed ||= Boolean(transfer || rulingMade?.ruling.resolveTransfer);
      }
    }
    if (changed) this.load();
  }

  // The wallet's answer may reach the page before the ruling's own does.
  #tellAnswers() {
    for (const [id, { sequence, transfer, taken }] of this.#answers) {
      const cause = this.#items.find((item) => item.transfer.id === id)?.text;
      if (Number(sequence) < this.#sentAt.get(id) || !(taken || cause)) continue;
      this.#answers.delete(id);
      this.#sentAt.delete(id);
      if (taken) notify(say("pit-wallet-took", { transfer: transferName(transfer) }), { good: true });
      else notify(say("pit-wallet-refused", { transfer: transferName(transfer), cause }));
    }
  }

  #resolve({ table, transfer, cause, text }, title) {
    this.#sentAt.set(transfer.id, Infinity);
    openRuling({
      pinned: { table },
      title,
      kind: "resolveTransfer",
      label: say("pit-resolve"),
      fields: () => [
        h("p", h("b", transferName(transfer))),
        h("p", text),
        choose(say("pit-resolve-how"), "how", [
          ["again", say(cause === "HELD" ? "pit-send" : "pit-send-again")],
          ["outside", say("pit-settled-outside")],
        ]),
      ],
      details: ({ how }) => ({ transfer: transfer.id, settledOutside: how === "outside" }),
      done: ({ sequence }) => {
        this.#sentAt.set(transfer.id, Number(sequence));
        this.load();
      },
    });
  }

  view(titleOf) {
    const itemView = (item) =>
      h(
        "li",
        { key: item.transfer.id },
        h(
          "small",
          titleOf(item.table),
          " · ",
          h("a", { href: `/recall?round=${item.transfer.round}` }, say("pit-recall")),
        ),
        h("b", transferName(item.transfer)),
        h("span", item.text),
        item.behind.map((later) => h("span", say("pit-also-owed", { transfer: transferName(later) }))),
        hasRole("SUPERVISOR") && button(say("pit-resolve"), () => this.#resolve(item, titleOf(item.table))),
      );
    return (
      this.#items.length > 0 &&
      h(
        "section.panel",
        { "aria-label": say("pit-parked-transfers") },
        h("h2", `▲ ${say("pit-parked-transfers")} (${this.#items.length})`),
        h("ul.log", this.#items.slice(0, MAX_SHOWN).map(itemView)),
      )
    );
  }
}
