// The form that every ruling goes through: a reason, a preview of the effect, and then what really came of it.

import { call, command, isLocal } from "../bridge/api.js";
import { notify, textField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { money } from "../wording/money.js";
import { say } from "../wording/say.js";

// With no tokens there is no name to take from one, so the supervisor types theirs, once.
let typedName = "";

export const effectView = ({ lines, linesPhrase, moved, needsSecondSupervisor }) =>
  h(
    "div.effect",
    { role: "status" },
    h("h3", say("ruling-effect")),
    h(
      "ul",
      lines.map((line, index) =>
        h("li", { class: linesPhrase[index]?.code.startsWith("warning-") && "warning" }, line),
      ),
    ),
    Object.entries(moved).map(([currency, minor]) =>
      h("p", h("b", say("ruling-moved", { amount: money(minor, currency) }))),
    ),
    needsSecondSupervisor && h("p", h("b", "▲ ", say("ruling-needs-second"))),
  );

// A ruling can be accepted and still not have the effect that was previewed.
function tellOutcome({ kind, label }, events) {
  const first = (name) => events.find((event) => event[name])?.[name];
  const made = first("rulingMade");
  if (first("rulingProposed")) notify(say("ruling-proposed"), { good: true });
  else if (kind === "approve" && !made) notify(first("proposalClosed").text);
  else if (made?.failed) notify(made.effect.lines.join(" "));
  else if (first("irregularity")) notify(first("irregularity").text);
  else if (made?.ruling.resolveTransfer?.settledOutside === false) notify(say("ruling-sent"), { good: true });
  else notify(say("ruling-done", { ruling: label }), { good: true });
}

/**
 * `pinned` has the table, and the round and the halt that the supervisor was looking at.
 * @param {{ pinned: object, title: string, kind: string, label: string, fields: () => unknown, details: (values: any) => object, done?: (update: any) => void }} form
 */
export function openRuling(form) {
  const { pinned, title, kind, label, fields, details, done } = form;
  let effect = null;
  let edits = 0;
  async function submit({ reason, supervisor = "", ...values }) {
    typedName = supervisor;
    const request = { ...pinned, ruling: { supervisor, reason, [kind]: details(values) } };
    const [shown, editsBefore] = [effect, edits];
    effect = null;
    // The table may have moved since the preview, and what is confirmed must be what was shown.
    const now = (await call("PitService/PreviewRuling", request)).effect;
    if (edits !== editsBefore) return true;
    if (JSON.stringify(now.lines) !== JSON.stringify(shown?.lines)) {
      effect = now;
      if (shown) throw new Error(say("ruling-effect-changed"));
      return true;
    }
    const { update } = await command("PitService/Rule", request);
    tellOutcome(form, update.events);
    done?.(update);
    return false;
  }
  function submitLabel() {
    if (!effect) return say("ruling-preview");
    return say(effect.needsSecondSupervisor && kind !== "approve" ? "ruling-propose" : "ruling-confirm");
  }
  openDialog({
    title: `${label} · ${title}`,
    body: () => [
      fields(),
      textField(say("ruling-reason"), "reason", { required: true, maxlength: 500 }),
      isLocal() &&
        textField(say("ruling-supervisor"), "supervisor", {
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
    submitLabel,
    submit,
  });
}
