// Amounts are counts of a currency's minor unit. They stay integers: never a float.

import { session } from "../bridge/api.js";

// `currency` is a code, or better the message that holds the amount, which has the journal's decimal places.
// A currency whose places are unknown is shown in whole minor units: a guess could be wrong a hundredfold.
const codeOf = (currency) => currency?.currency ?? currency;
const digitsOf = (currency) => currency?.decimalPlaces ?? session.minorDigits[codeOf(currency)] ?? 0;

// "1234.50", as it is typed.
export function plainAmount(minor, currency) {
  const digits = digitsOf(currency);
  const text = String(minor)
    .replace("-", "")
    .padStart(digits + 1, "0");
  return digits ? `${text.slice(0, -digits)}.${text.slice(-digits)}` : text;
}

export function amount(minor, currency) {
  const grouped = plainAmount(minor, currency).replace(/^\d+/, (whole) => BigInt(whole).toLocaleString("en"));
  return (BigInt(minor) < 0n ? "−" : "") + grouped;
}

export const money = (minor, currency) => `${amount(minor, currency)}\u00a0${codeOf(currency)}`;

export const signedMoney = (minor, currency) => (BigInt(minor) > 0n ? "+" : "") + money(minor, currency);

export const sum = (amounts) => amounts.reduce((total, next) => total + BigInt(next), 0n);

export function parseAmount(text, currency) {
  const digits = digitsOf(currency);
  const [, whole, mark, fraction = ""] = text.trim().match(/^(\d{1,15})(?:([.,])(\d+))?$/) ?? [];
  // "1,000" is a thousand to some and one to others.
  if (!whole || fraction.length > digits || (mark === "," && fraction.length === 3)) {
    const example = plainAmount(1250n * 10n ** BigInt(digits), currency);
    throw new Error(`“${text}” is not an amount of ${codeOf(currency)}: write it like ${example}`);
  }
  return String(BigInt(whole + fraction.padEnd(digits, "0")));
}
