// The page for a terminal where nobody is signed in.

import { request } from "../bridge/api.js";
import { h, redraw } from "../ui/dom.js";
import { languagePicker } from "../ui/language.js";
import { say } from "../wording/say.js";
import { sentence } from "../wording/words.js";

let problem = "";

async function submit(event) {
  event.preventDefault();
  const input = event.target.querySelector("input");
  const token = input.value;
  input.value = "";
  try {
    await request("POST", "/session", { token }, 10_000);
    location.reload();
  } catch (refusal) {
    problem = sentence(refusal.message);
    redraw();
  }
}

// Not a password field: the browser would offer to keep the token, and then fill it in for the next person.
export const signInView = () =>
  h(
    "main.sign-in",
    h(
      "form.panel",
      { onsubmit: submit, autocomplete: "off" },
      h("p.brand", h("img", { src: "/static/mark.svg", alt: "" }), "cutcard"),
      h("h1", say("sign-in")),
      h(
        "label.field",
        h("span", say("sign-in-token")),
        h("input.secret", {
          required: true,
          autofocus: true,
          autocomplete: "off",
          autocapitalize: "off",
          autocorrect: "off",
          spellcheck: "false",
          maxlength: 512,
          oncopy: () => false,
          oncut: () => false,
        }),
      ),
      problem && h("p.problem", { role: "alert" }, "✕ ", problem),
      h("button.primary", say("sign-in")),
      h("p.muted", say("sign-in-note")),
      languagePicker(),
    ),
  );
