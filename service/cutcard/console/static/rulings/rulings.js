// A button for each ruling that the table offers.
//
// `scene()` gives `{ table, title, options, done? }` and whatever the forms need: `round`, `halt`, `queued`
// and a settled `result`. It is asked again while a form is open, since cards may come meanwhile.

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { say } from "../wording/say.js";
import { effectView, openRuling } from "./confirming.js";
import { choose, proposalForms, SETTLED_FORMS, TABLE_FORMS } from "./forms.js";

function rulingButton(scene, kind, { label, tone, target, fields, details }, pin) {
  const offered = () => scene().options.filter(({ ruling }) => ruling[kind]);
  if (!offered().length) return null;
  const onclick = () => {
    // A list that changed under the supervisor's hand could leave another card chosen.
    const [options, opened] = [offered(), scene()];
    const idOf = ({ ruling }) =>
      target[0]
        .split(" ")
        .flatMap((field) => ruling[kind][field] ?? [])
        .join("/")
        .replace(/\/$/, "");
    openRuling({
      pinned: { table: opened.table, ...pin?.(opened) },
      title: opened.title,
      kind,
      label,
      done: opened.done,
      fields: () => [
        target &&
          choose(
            target[1],
            "target",
            options.map((option) => [idOf(option), option.text]),
          ),
        fields?.(scene()),
      ],
      details: (values) => ({
        ...options.find((option) => !target || idOf(option) === values.target).ruling[kind],
        ...details?.(values, opened),
      }),
    });
  };
  return button(label, onclick, { key: kind, class: tone });
}

const buttons = (forms, scene, pin) =>
  Object.entries(forms).map(([kind, form]) => rulingButton(scene, kind, form, pin));

export const tableRulings = (scene) =>
  buttons(TABLE_FORMS, scene, ({ round, halt }) => halt && { round, halt: halt.id });

export const settledRulings = (scene) => buttons(SETTLED_FORMS, scene);

// Its kind, and the way to the settled round that it is about, since its effect names neither.
export function rulingView(ruling) {
  const [kind, form] =
    Object.entries({ ...TABLE_FORMS, ...SETTLED_FORMS }).find(([name]) => ruling[name]) ?? [];
  const round = ruling[kind]?.round;
  return form && h("span", form.label, round && [": ", h("a", { href: `/recall?round=${round}` }, round)]);
}

export function proposalView(scene, { id, ruling, effect }) {
  const answers = ({ approve, reject, withdraw }) => (approve ?? reject ?? withdraw)?.proposal === id;
  const own = () => ({ ...scene(), options: scene().options.filter((option) => answers(option.ruling)) });
  return h(
    "div.callout.warn",
    { key: id },
    h("h3", "▲ ", say("ruling-proposal-waits", { proposal: id })),
    rulingView(ruling),
    h("p", h("bdi", ruling.supervisor), ": ", h("q", ruling.reason)),
    effectView({ ...effect, needsSecondSupervisor: false }),
    h("div.row", buttons(proposalForms(ruling), own)),
  );
}
