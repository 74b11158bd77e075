// Buttons, fields and notices that every page uses.

import { sentence } from "../wording/words.js";
import { h, redraw } from "./dom.js";

// Longer than a stutter of the finger, and shorter than anyone takes to mean the same thing again.
const SECOND_PRESS_MS = 600;
const NOTICE_MS = 7000;

const busy = new Set();
let notice = null;

export function notify(text, { good = false } = {}) {
  const mine = (notice = { text: sentence(text), good });
  setTimeout(() => {
    if (notice === mine) notice = null;
    redraw();
  }, NOTICE_MS);
  redraw();
}

export const noticeView = () =>
  h(
    "div.notices",
    { role: "status" },
    notice && h("p.notice", { class: notice.good ? "good" : "bad" }, notice.good ? "✓ " : "✕ ", notice.text),
  );

// Runs `work` and shows a refusal if there is one.
export async function attempt(work) {
  try {
    await work();
  } catch (refusal) {
    notify(refusal.message);
  }
  redraw();
}

// A button that does something at a table. `about` names the round or prompt that it answers: when that
// changes so does the button, and a press that began on the old one does nothing.
export function action(
  label,
  work,
  { shortcut = null, about = "", due = false, disabled = false, tone = "" } = {},
) {
  const key = `${label}/${about}`;
  // A second press must not land on the next prompt, so the rest goes with the key, whatever it is about.
  const resting = shortcut ?? key;
  const onclick = async (event) => {
    if (busy.has(resting) || event.detail === 2) return;
    busy.add(resting);
    redraw();
    await Promise.all([attempt(work), new Promise((resolve) => setTimeout(resolve, SECOND_PRESS_MS))]);
    busy.delete(resting);
    redraw();
  };
  return h(
    "button.action",
    {
      key,
      type: "button",
      class: due ? "due" : tone,
      disabled,
      onclick,
      "aria-keyshortcuts": shortcut,
      "aria-disabled": busy.has(resting) && "true",
    },
    h("span", label),
    shortcut && h("kbd", { "aria-hidden": "true" }, shortcut),
  );
}

export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, label);

export const field = (label, control) => h("label.field", { key: label }, h("span", label), control);

export const textField = (label, name, props = {}) =>
  field(label, h("input", { name, autocomplete: "off", ...props }));

/** @type {(label: string, name: string, valuesAndTexts: any[][], props?: Record<string, unknown>) => unknown} */
export const selectField = (label, name, options, { chosen, ...props } = {}) =>
  field(
    label,
    h(
      "select",
      { name, ...props },
      options.map(([value, text]) =>
        h("option", { key: value, value: String(value), selected: value === chosen }, text),
      ),
    ),
  );

const MARKS = { good: "✓", warn: "▲", bad: "■", quiet: "" };

// Each tone has its own mark, so that colour is never the only signal.
export const badge = (tone, text) =>
  h("span.badge", { class: tone }, MARKS[tone] && h("i", { "aria-hidden": "true" }, MARKS[tone]), text);

export const fact = (name, ...value) => h("div.fact", h("dt", name), h("dd", value));

export const empty = (text) => h("p.empty", text);

export const grid = (heads, rows) =>
  h(
    "div.scroll",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) =>
            h("th", { scope: "col", class: head.endsWith(">") && "number" }, head.replace(">", "")),
          ),
        ),
      ),
      h(
        "tbody",
        rows.map((cells) =>
          h(
            "tr",
            cells.map((cell, index) => h("td", { class: heads[index].endsWith(">") && "number" }, cell)),
          ),
        ),
      ),
    ),
  );
