// The one modal form.

import { link } from "../bridge/link.js";
import { say } from "../wording/say.js";
import { sentence } from "../wording/words.js";
import { button } from "./controls.js";
import { h, redraw } from "./dom.js";

let current = null;
let opened = 0;

/**
 * `body` and `submitLabel` are asked at each redraw. `submit` returns true to keep the form open.
 * @param {{ title: string, body: () => unknown, submitLabel?: () => string,
 *   submit?: (values: any) => unknown, changed?: () => void }} form
 */
export function openDialog({ title, body, submitLabel, submit, changed }) {
  current = { title, body, submitLabel, submit, changed, key: ++opened, problem: "", busy: false };
  redraw();
}

export function closeDialog() {
  // Closing it properly gives the focus back to the button that opened it.
  document.querySelector("dialog")?.close();
  current = null;
  redraw();
}

async function send(event, dialog) {
  event.preventDefault();
  if (dialog.busy || !link.up) return;
  Object.assign(dialog, { busy: true, problem: "" });
  try {
    const keepOpen = await dialog.submit(Object.fromEntries(new FormData(event.target)));
    if (!keepOpen && current === dialog) closeDialog();
  } catch (refusal) {
    dialog.problem = sentence(refusal.message);
  }
  dialog.busy = false;
  redraw();
}

export function dialogView() {
  const dialog = current;
  if (!dialog) return null;
  const oninput = () => {
    dialog.changed?.();
    redraw();
  };
  const onkeydown = (event) => (event.key === "Enter" && event.repeat ? event.preventDefault() : undefined);
  const problem = link.up ? dialog.problem : say("link-wait");
  const label = dialog.submitLabel?.();
  return h(
    "dialog",
    {
      key: dialog.key,
      "aria-labelledby": "dialog-title",
      onclose: () => current === dialog && closeDialog(),
    },
    h(
      "form",
      { onsubmit: (event) => send(event, dialog), oninput, onkeydown },
      h("h2", { id: "dialog-title", tabindex: !label && -1 }, dialog.title),
      dialog.body(),
      problem && h("p.problem", { role: "alert" }, "✕ ", problem),
      h(
        "footer",
        button(label ? say("form-cancel") : say("form-close"), closeDialog),
        // A double tap must not both ask for a preview and confirm it.
        label && h("button.primary", { disabled: !link.up, onclick: (event) => event.detail < 2 }, label),
      ),
    ),
  );
}

export function showDialog() {
  const element = document.querySelector("dialog");
  if (element && current && !current.shown) {
    current.shown = true;
    element.showModal();
  }
}
