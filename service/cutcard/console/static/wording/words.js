// The API's names, in words for people.

import { canSay, say } from "./say.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => capital(text) + (/[.?]$/.test(text) ? "" : ".");

// Any value of the API's enums, such as "CHOICE_HIT".
export const term = (name) => say(`term-${name.toLowerCase()}`);

// The code of an irregularity, or of another cause of a halt. A later service may have more of them.
export const irregularityName = (code) => (canSay(`cause-${code}`) ? say(`cause-${code}`) : code);

export const tableName = (state) => state.title || state.table;

const two = (number) => String(number).padStart(2, "0");

export function clockTime(ms) {
  const time = new Date(Number(ms));
  return `${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}`;
}

export function dateTime(ms) {
  const time = new Date(Number(ms));
  return `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())} ${clockTime(ms)}`;
}

export function duration(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes}:${two(seconds % 60)}`
    : say("hours-and-minutes", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

export const isCommon = (rules) => rules?.seating === "common";

export const dueName = (due) => due.kind.replace("DUE_KIND_", "").toLowerCase();

// The one thing that is due, in few enough words to read from across the table.
export function headline({ due, status, seats, settings = null }) {
  if (!due) return say("due-not-running");
  const name = dueName(due);
  if (name === "nothing") return say(status === "TABLE_STATUS_CLOSED" ? "due-closed" : "due-paused");
  if (name !== "card" && name !== "decision") return say(`due-${name}`);
  if (!due.seat) return say(due.faceDown ? "due-card-hole" : "due-card-dealer");
  if (isCommon(settings?.rules)) return say(`due-${name}-common`);
  const split = seats.find((seat) => seat.seat === due.seat)?.hands.length > 1;
  return say(`due-${name}-${split ? "hand" : "seat"}`, due);
}
