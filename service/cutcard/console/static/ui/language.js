// The choice of language, with each one under its own name.

import { chooseLanguage, language, languages, say } from "../wording/say.js";
import { capital } from "../wording/words.js";
import { h } from "./dom.js";

const options = languages.map((tag) =>
  h(
    "option",
    { value: tag, lang: tag, selected: tag === language },
    capital(new Intl.DisplayNames(tag, { type: "language" }).of(tag)),
  ),
);

export const languagePicker = () =>
  languages.length > 1 &&
  h(
    "select.language",
    { "aria-label": say("language"), onchange: (event) => chooseLanguage(event.target.value) },
    options,
  );
