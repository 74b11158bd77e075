// The choice of language, with each one under its own name.

import { chooseLanguage, language, languages, say } from "../wording/say.js";
import { capital } from "../wording/words.js";
import { h } from "./dom.js";

const baseOf = (tag) => tag.split("-")[0];

// A region is named only where it tells two apart.
function nameOf(tag) {
  const isAlone = languages.filter((other) => baseOf(other) === baseOf(tag)).length === 1;
  return capital(new Intl.DisplayNames(tag, { type: "language" }).of(isAlone ? baseOf(tag) : tag));
}

const options = languages.map((tag) =>
  h("option", { value: tag, lang: tag, selected: tag === language }, nameOf(tag)),
);

export const languagePicker = () =>
  languages.length > 1 &&
  h(
    "select.language",
    { "aria-label": say("language"), onchange: (event) => chooseLanguage(event.target.value) },
    options,
  );
