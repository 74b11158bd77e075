// Amounts are counts of a currency's minor unit. They stay integers: never a float.

import { session } from "../bridge/api.js";
import { language, say } from "./say.js";

// `currency` is a code, or better the message that holds the amount, which has the journal's decimal places.
// A currency whose places are unknown is shown in whole minor units: a guess could be wrong a hundredfold.
const codeOf = (currency) => currency?.currency ?? currency;
const digitsOf = (currency) => currency?.decimalPlaces ?? session.minorDigits[codeOf(currency)] ?? 0;

const DECIMAL_MARK = (0.5).toLocaleString(language, { numberingSystem: "latn" })[1];

// Without its sign. Intl formats such a string exactly, however long it is.
function decimal(minor, currency) {
  const digits = digitsOf(currency);
  const text = String(minor)
    .replace("-", "")
    .padStart(digits + 1, "0");
  return /** @type {`${number}`} */ (digits ? `${text.slice(0, -digits)}.${text.slice(-digits)}` : text);
}

const formats = new Map();

function formatFor(digits) {
  if (!formats.has(digits))
    formats.set(
      digits,
      new Intl.NumberFormat(language, { minimumFractionDigits: digits, maximumFractionDigits: digits }),
    );
  return formats.get(digits);
}

// "1234.50" or "1234,50", as it is typed.
export const plainAmount = (minor, currency) => decimal(minor, currency).replace(".", DECIMAL_MARK);

export const amount = (minor, currency) =>
  (BigInt(minor) < 0n ? "−" : "") + formatFor(digitsOf(currency)).format(decimal(minor, currency));

// For the face of a chip: a whole amount has no decimal places.
export const shortAmount = (minor, currency) =>
  BigInt(minor) % 10n ** BigInt(digitsOf(currency))
    ? amount(minor, currency)
    : formatFor(0).format(decimal(minor, currency));

const priced = (text, currency) =>
  say("money", { amount: text, currency: codeOf(currency) }).replaceAll(" ", "\u00a0");

export const money = (minor, currency) => priced(amount(minor, currency), currency);

export const moneyRange = (low, high, currency) =>
  say("amount-range", { low: money(low, currency), high: money(high, currency) });

export const signedMoney = (minor, currency) =>
  priced((BigInt(minor) > 0n ? "+" : "") + amount(minor, currency), currency);

export const sum = (amounts) => amounts.reduce((total, next) => total + BigInt(next), 0n);

export function parseAmount(text, currency) {
  const digits = digitsOf(currency);
  const [, whole, mark, fraction = ""] = text.trim().match(/^(\d{1,15})(?:([.,])(\d+))?$/) ?? [];
  // "1,000" is a thousand to some and one to others.
  if (!whole || fraction.length > digits || (mark !== DECIMAL_MARK && fraction.length === 3)) {
    const example = plainAmount(1250n * 10n ** BigInt(digits), currency);
    throw new Error(say("not-an-amount", { text, currency: codeOf(currency), example }));
  }
  return String(BigInt(whole + fraction.padEnd(digits, "0")));
}
