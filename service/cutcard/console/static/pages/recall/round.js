// One past round: step by step, its arithmetic, whether it verifies, and its proof.

import { call, hasRole, session } from "../../bridge/api.js";
import { settledRulings } from "../../rulings/rulings.js";
import { feltView, settledSeats } from "../../table/felt.js";
import { wagerTitle } from "../../table/side-bets.js";
import { attempt, badge, button, empty, fact, grid } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { money, signedMoney } from "../../wording/money.js";
import { say } from "../../wording/say.js";
import { capital, clockTime, dateTime, enumWords, sentence } from "../../wording/words.js";
import { paymentBadge, transfersView } from "./payments.js";

const NOTABLE = /^(irregularity|halt|proposal_|transfer_parked|ruling_|round_amended|round_mended|refused)/;

// A proof's records name every operator's players, so an operator's auditor gets a statement instead.
async function downloadProof(round) {
  const file = session.caller.operator
    ? (await call("AuditService/GetStatement", { round })).statement
    : (await call("AuditService/GetProof", { round })).bundle;
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(file), (char) => char.charCodeAt(0))]));
  Object.assign(document.createElement("a"), { href, download: `${round}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The explanation ends with the amounts, which the next two columns show.
const whyText = (explanation) => capital(explanation.replace(/: [^:]+ staked, [^:]+ back$/, ""));

const arithmeticView = ({ seats }, payments) =>
  h(
    "section.panel.flush",
    { "aria-label": "Arithmetic" },
    h("h2", "Arithmetic"),
    grid(
      ["Seat", "Player", "Wager", "Outcome", "Why", "Staked>", "Payout>", "Net>", say("payment-wallet")],
      seats.flatMap(({ seat, player, payouts }) =>
        payouts.map(({ wager, outcome, amount, explanation }) => [
          seat,
          h("bdi", player),
          wagerTitle(wager),
          enumWords(outcome),
          h("span.wrap", whyText(explanation)),
          money(wager.amount, wager),
          money(amount, wager),
          signedMoney(BigInt(amount) - BigInt(wager.amount), wager),
          paymentBadge(payments.find((payment) => payment.wager === wager.id)),
        ]),
      ),
    ),
  );

const checkView = ({ check, shoeRetired, result }) =>
  h(
    "section.panel",
    { "aria-label": "Proof" },
    h(
      "header",
      h("h2", "Proof"),
      h(
        "div.tools",
        button(
          session.caller.operator ? say("statement-download") : "Download proof",
          () => attempt(() => downloadProof(result.round)),
          {
            disabled: !shoeRetired && !session.caller.operator,
          },
        ),
      ),
    ),
    check.verified &&
      h(
        "p",
        "The records hash to the signed checkpoint, replay gives the same events, and the money balances.",
      ),
    session.caller.operator
      ? h("p.muted", say("statement-about", { operator: session.caller.operator }))
      : !shoeRetired &&
          h("p.muted", "The proof holds burned cards, so it can be downloaded once this shoe is retired."),
    h(
      "details",
      h("summary", "Checkpoint and key"),
      h("p.muted", "Compare these with the ones that you kept."),
      h("pre", check.checkpoint),
      h("pre", check.key),
    ),
  );

export function roundPage(round) {
  let story = null;
  let problem = "";
  let at = 0;

  async function load() {
    try {
      story = await call("AuditService/GetRound", { round });
      go(story.steps.length - 1);
    } catch (refusal) {
      problem = sentence(refusal.message);
      redraw();
    }
  }
  load();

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
          rules,
          active: !last && active,
        }),
        h("p.step-text", { "aria-live": "polite" }, step.text),
        h(
          "div.transport",
          move("Start", () => go(0), "Home", at === 0),
          move("◂ Card", () => goToCard(-1), "ArrowLeft", at === 0),
          h("input", {
            type: "range",
            min: 0,
            max: steps.length - 1,
            "aria-label": "Step",
            oninput: (event) => go(Number(event.target.value)),
          }),
          move("Card ▸", () => goToCard(1), "ArrowRight", last),
          move("Result", () => go(steps.length), "End", last),
        ),
      ),
      h(
        "section.panel.flush.steps",
        { "aria-label": "Steps" },
        h("h2", `Step ${at + 1} of ${steps.length}`),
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
        story.stepsLeftOut > 0 &&
          h("p.more", `${story.stepsLeftOut} refusals and reader notes are left out.`),
      ),
    );
  }

  function view() {
    const back = h("a.button", { href: "/recall" }, "◂ Rounds");
    if (!story)
      return h(
        "div.page",
        h("header.page-head", back),
        problem ? h("p.problem", { role: "alert" }, "✕ ", problem) : empty("Reading the journal…"),
      );
    const { table, result, check } = story;
    // A slider's place is a property, which the description of a page does not reach.
    queueMicrotask(() => Object.assign(document.querySelector(".transport input") ?? {}, { value: at }));
    return h(
      "div.page",
      h(
        "header.page-head",
        back,
        h("h1", result.round),
        check.verified ? badge("good", "Verified") : badge("bad", "Does not verify"),
        result.void && badge("bad", "Void"),
        result.revision > 0 && badge("warn", "Amended"),
        story.payments[0]?.state === "TRANSFER_STATE_PARKED" && paymentBadge(story.payments[0]),
        h("div.tools", hasRole("SUPERVISOR") && settledRulings(table, result, load)),
      ),
      !check.verified &&
        h(
          "div.callout.bad",
          { role: "alert" },
          h("h3", `■ Record ${check.sequence} does not verify`),
          h("p", sentence(check.problem)),
        ),
      h(
        "dl.facts",
        fact("Table", table),
        fact("Dealer", result.dealer),
        fact("Ended", dateTime(result.endedMs)),
        fact("Shoe", h("a", { href: `/recall?shoe=${result.shoe}` }, result.shoe)),
        result.assumed.length > 0 && fact("Assumed, so not checked", result.assumed.join(", ")),
      ),
      stepperView(),
      arithmeticView(result, story.payments),
      transfersView(story),
      checkView(story),
    );
  }

  return { view, title: () => round };
}
