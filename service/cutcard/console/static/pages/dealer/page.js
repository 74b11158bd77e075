// The dealer's page: choosing a table, and who deals at it.

import { command, hasRole, isLocal, listTables, request, session, stillHere } from "../../bridge/api.js";
import { LiveTable } from "../../table/live-table.js";
import { attempt, button, empty, textField } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { say } from "../../wording/say.js";
import { headline, tableName } from "../../wording/words.js";
import { dealerScreen } from "./screen.js";

const HANDOVER = "handover";

function chooser() {
  let tables = null;
  attempt(async () => {
    tables = await listTables();
    if (tables.length === 1) location.replace(`/dealer?table=${tables[0].table}`);
  });
  const view = () =>
    h(
      "div.page.narrow",
      h("h1", say("dealer-choose-table")),
      tables?.length === 0 && empty(say("dealer-no-tables")),
      h(
        "div.doors.small",
        tables?.map((state) =>
          h(
            "a.door",
            { href: `/dealer?table=${state.table}` },
            h("h2", tableName(state)),
            h("p", state.dealer ? say("dealer-named", state) : headline(state)),
          ),
        ),
      ),
    );
  return { view };
}

const missingView = (table) =>
  h(
    "div.page.narrow",
    h("p.problem", { role: "alert" }, "✕ ", say("dealer-no-such-table", { table })),
    h("p", h("a.button", { href: "/dealer" }, say("dealer-choose-another"))),
  );

export function dealerPage(query) {
  const table = query.get("table");
  if (!table) return chooser();
  const isDealing = () => live.state?.dealer === session.caller.name;
  // A dealer whose table assumes every act may never touch the screen, but is there while cards come out.
  const live = new LiveTable(table, { onEvent: (event) => event.cardDealt && isDealing() && stillHere() });
  const signIn = async (dealer) => void (await command("DealerService/SignIn", { table, dealer }));
  const signOut = () => command("DealerService/SignOut", { table });

  const askName = () =>
    openDialog({
      title: say("dealer-who"),
      body: () => [
        textField(say("dealer-name"), "dealer", { required: true, autofocus: true, maxlength: 64 }),
        h("p.muted", say("dealer-round-stays")),
      ],
      submitLabel: () => say("sign-in"),
      submit: ({ dealer }) => signIn(dealer.trim()),
    });

  // The next badge takes the table, with no more taps.
  async function handOver() {
    await request("DELETE", "/session");
    location.reload();
  }
  if (sessionStorage.getItem(HANDOVER) === table && hasRole("DEALER")) attempt(() => signIn(""));
  sessionStorage.removeItem(HANDOVER);

  function tools() {
    const { dealer, due } = live.state;
    const wanted = { class: due?.kind === "DUE_KIND_SIGN_IN" && "primary" };
    if (isLocal()) {
      return [
        button(dealer ? say("dealer-change") : say("sign-in"), askName, wanted),
        dealer && button(say("sign-out"), () => attempt(signOut)),
      ];
    }
    const change = () => {
      sessionStorage.setItem(HANDOVER, table);
      attempt(handOver);
    };
    return (
      hasRole("DEALER") && [
        !isDealing() &&
          live.state.nextDealer !== session.caller.name &&
          button(say("dealer-take-table"), () => attempt(() => signIn("")), { class: "primary" }),
        button(say("dealer-change"), change),
      ]
    );
  }

  return {
    title: () => live.state && tableName(live.state),
    leave: async () => isDealing() && signOut(),
    view: () => (live.missing ? missingView(table) : live.state && dealerScreen(live, { tools: tools() })),
  };
}
