// The operators' books: a line for each currency of each gaming day.

import { badge, empty, grid } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, signedMoney } from "../../wording/money.js";
import { language, say } from "../../wording/say.js";

const dayRow = (day) => [
  day.gamingDay,
  h("bdi", day.operator),
  `${day.starts} ${day.timezone}`,
  day.closed ? say("books-closed") : badge("warn", say("books-open")),
  day.rounds.toLocaleString(language),
  money(day.turnover, day),
  money(day.paid, day),
  signedMoney(day.house, day),
  money(day.voided, day),
  day.amendedWagers > 0 && signedMoney(day.houseByRulings, day),
];

export function booksView({ days, truncated }) {
  if (!days.length) return empty(say("books-none"));
  const texts = [say("books-day"), say("books-operator"), say("books-starts"), say("books-state")];
  const numbers = [
    say("books-rounds"),
    say("books-turnover"),
    say("books-paid"),
    say("books-house"),
    say("books-voided"),
    say("books-by-rulings"),
  ];
  return [
    h("p.muted", say("books-method"), truncated && ` ${say("books-latest")}`),
    h("section.panel.flush", grid([...texts, ...numbers.map((head) => `${head}>`)], days.map(dayRow))),
  ];
}
