// The one way to get a sentence: `say("id", { name: value })`, from wording/locales/LANGUAGE/console/*.ftl.

const CHOSEN = "language";
const RETRY_MS = 1000;

/**
 * @typedef {{ variable?: string, message?: string, select?: string, variants?: Record<string, Part[]>, default?: string }} Placeable
 * @typedef {string | Placeable} Part
 * @typedef {Record<string, string | number | bigint>} Values
 */

/** @returns {Promise<{ language: string, languages: string[], messages: Record<string, Part[]> }>} */
async function load() {
  const chosen = localStorage.getItem(CHOSEN);
  for (;;) {
    try {
      const response = await fetch("/words", { headers: chosen ? { "Accept-Language": chosen } : {} });
      if (response.ok) return await response.json();
    } catch {
      // The service went away just after it sent the page.
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

const catalogue = await load();
export const { language, languages } = catalogue;
document.documentElement.lang = language;

const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(language);

/** The terminal keeps the choice. Without one, the browser's own languages decide. */
export function chooseLanguage(tag) {
  localStorage.setItem(CHOSEN, tag);
  location.reload();
}

/** @type {(part: Part, values: Values) => string} */
function format(part, values) {
  if (typeof part === "string") return part;
  if (part.message) return say(part.message, values);
  const value = values[part.variable ?? part.select];
  const isNumber = typeof value === "number" || typeof value === "bigint";
  if (value === undefined) console.error(`Wording: no value for $${part.variable ?? part.select}`);
  if (part.variable) return isNumber ? numbers.format(value) : value;
  const keys = [String(value), isNumber && plurals.select(Number(value)), part.default];
  const variant = part.variants[keys.find((key) => Object.hasOwn(part.variants, key))];
  return variant.map((inner) => format(inner, values)).join("");
}

/** For an id made from a code, which a later service may have more of than this catalogue. */
export const canSay = (id) => Object.hasOwn(catalogue.messages, id);

/** @type {(id: string, values?: Values) => string} */
export function say(id, values = {}) {
  if (canSay(id)) return catalogue.messages[id].map((part) => format(part, values)).join("");
  console.error(`Wording: no message ${id}`);
  return id;
}
