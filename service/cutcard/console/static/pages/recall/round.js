// One past round: step by step, its arithmetic, whether it verifies, and its proof.

import { call, listTables, session } from "../../bridge/api.js";
import { proposalView, settledRulings } from "../../rulings/rulings.js";
import { wagerTitle } from "../../table/side-bets.js";
import { attempt, badge, button, empty, fact, grid } from "../../ui/controls.js";
import { h, redraw } from "../../ui/dom.js";
import { money, signedMoney } from "../../wording/money.js";
import { say } from "../../wording/say.js";
import { capital, dateTime, sentence, tableName, term } from "../../wording/words.js";
import { crowdView, placeName } from "./crowd.js";
import { paymentBadge, transfersView } from "./payments.js";
import { stepper } from "./stepper.js";

export const resultBadges = (result, proposed) => [
  result.void && badge("bad", say("recall-void")),
  result.revision > 0 && badge("warn", say("recall-amended")),
  proposed && badge("warn", say("recall-proposed")),
];

// A proof's records name every operator's players, so an operator's auditor gets a statement instead.
async function downloadProof(round) {
  const file = session.caller.operator
    ? (await call("AuditService/GetStatement", { round })).statement
    : (await call("AuditService/GetProof", { round })).bundle;
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(file), (char) => char.charCodeAt(0))]));
  Object.assign(document.createElement("a"), { href, download: `${round}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const arithmeticView = (result, payments) =>
  result.seats.length + result.positions.length > 0 &&
  h(
    "section.panel.flush",
    { "aria-label": say("recall-arithmetic") },
    h("h2", say("recall-arithmetic")),
    grid(
      [
        say("recall-seat"),
        say("recall-player"),
        say("recall-wager"),
        say("recall-outcome"),
        say("recall-why"),
        `${say("recall-staked")}>`,
        `${say("recall-payout")}>`,
        `${say("recall-net")}>`,
        say("payment-wallet"),
      ],
      [...result.seats, ...result.positions].flatMap(({ seat, behind, player, payouts }) =>
        payouts.map(({ wager, outcome, amount, explanation }) => [
          placeName({ seat, behind }, result),
          h("bdi", player),
          wagerTitle(wager),
          term(outcome),
          h("span.wrap", capital(explanation)),
          money(wager.amount, wager),
          money(amount, wager),
          signedMoney(BigInt(amount) - BigInt(wager.amount), wager),
          paymentBadge(payments.find((payment) => payment.wager === wager.id)),
        ]),
      ),
    ),
  );

const checkView = ({ check, shoeRetired, result, software }) =>
  h(
    "section.panel",
    { "aria-label": say("recall-proof") },
    h(
      "header",
      h("h2", say("recall-proof")),
      h(
        "div.tools",
        button(
          session.caller.operator ? say("statement-download") : say("recall-download"),
          () => attempt(() => downloadProof(result.round)),
          {
            disabled: !shoeRetired && !session.caller.operator,
          },
        ),
      ),
    ),
    check.verified && h("p", check.notReplayed ? say("recall-not-replayed") : say("recall-verifies")),
    Object.entries(check.cosignedMs).map(([witness, ms]) =>
      h("p", say("recall-cosigned", { witness, time: dateTime(ms) })),
    ),
    session.caller.operator
      ? h("p.muted", say("statement-about", { operator: session.caller.operator }))
      : !shoeRetired && h("p.muted", say("recall-proof-later")),
    h(
      "details",
      h("summary", say("recall-checkpoint")),
      h("p.muted", say("recall-compare")),
      h("pre", check.checkpoint),
      h("pre", check.key),
    ),
    software &&
      h(
        "details",
        h("summary", say("recall-software", { version: software.version, node: software.node })),
        h("p.muted", say("recall-digests")),
        h("pre", software.code),
        h("pre", software.config),
      ),
  );

// `search` is the address of the search that led here. `who` is one player of a crowd, or "".
export function roundPage(round, search, who) {
  let story = null;
  let stepperView = null;
  let rulings = { options: [], proposals: [] };
  let title = "";
  let problem = "";

  async function load() {
    try {
      story = await call("AuditService/GetRound", { round, player: who });
    } catch (refusal) {
      problem = sentence(refusal.message);
      return redraw();
    }
    stepperView = stepper(story);
    const { table, result } = story;
    // The round can be read even while no node runs its table.
    await attempt(async () => {
      title = tableName((await listTables()).find((state) => state.table === table) ?? { table });
      rulings = await call("PitService/ListRulings", {
        table,
        round: result.round,
        player: who && (result.positions[0]?.player ?? ""),
      });
    });
  }
  load();

  const scene = () => ({
    table: story.table,
    title,
    result: story.result,
    options: rulings.options,
    done: load,
  });

  function view() {
    const back = h("a.button", { href: search }, "◂ ", say("recall-rounds"));
    if (!story)
      return h(
        "div.page",
        h("header.page-head", back),
        problem ? h("p.problem", { role: "alert" }, "✕ ", problem) : empty(say("recall-reading")),
      );
    const { result, check, payments } = story;
    return h(
      "div.page",
      h(
        "header.page-head",
        back,
        h("h1", result.round),
        check.verified ? badge("good", say("recall-verified")) : badge("bad", say("recall-not-verified")),
        resultBadges(result, rulings.proposals.length > 0),
        payments[0]?.state === "TRANSFER_STATE_PARKED" && paymentBadge(payments[0]),
        h("div.tools", settledRulings(scene)),
      ),
      !check.verified &&
        h(
          "div.callout.bad",
          { role: "alert" },
          h("h3", "■ ", say("recall-record-wrong", { record: check.sequence })),
          h("p", sentence(check.problem)),
        ),
      rulings.proposals.map((proposal) => proposalView(scene, proposal)),
      h(
        "dl.facts",
        fact(say("recall-table"), title),
        fact(say("recall-dealer"), result.dealer),
        fact(say("recall-ended"), dateTime(result.endedMs)),
        fact(say("recall-shoe"), h("a", { href: `/recall?shoe=${result.shoe}` }, result.shoe)),
        result.assumed.length > 0 &&
          fact(say("recall-assumed"), result.assumed.map((act) => say("recall-act", { act })).join(", ")),
      ),
      stepperView(),
      crowdView(result, who),
      arithmeticView(result, payments),
      transfersView(story),
      checkView(story),
    );
  }

  return { view, title: () => round };
}
