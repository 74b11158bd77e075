// Calls through the bridge, as whoever is signed in.

import { language, say } from "../wording/say.js";

const COMMAND_TRIES = 3;
const COMMAND_TIMEOUT_MS = 8000;

// `caller` is absent when nobody is signed in.
export const session = {};

class Refusal extends Error {
  constructor({ reason, message }) {
    super(message);
    this.reason = reason;
  }
}

export async function request(method, path, body, timeoutMs = 125_000) {
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      headers: {
        "Accept-Language": language,
        "Content-Type": "application/json",
        "Cutcard-Session": session.tag ?? "",
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    });
    answer = await response.json();
  } catch {
    throw new Refusal({ reason: "UNAVAILABLE", message: say("no-answer") });
  }
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

export const call = (method, fields = {}) => request("POST", `/api/${method}`, fields);

// Every try carries the same request id, so the table acts once however many of them arrive.
export async function command(method, fields) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const requestId = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  for (let tries = 1; ; tries++) {
    try {
      return await request("POST", `/api/${method}`, { ...fields, requestId }, COMMAND_TIMEOUT_MS);
    } catch (refusal) {
      if (refusal.reason !== "UNAVAILABLE") throw refusal;
      if (tries === COMMAND_TRIES) {
        refusal.message = say("may-have-acted", { problem: refusal.message });
        throw refusal;
      }
      await new Promise((resolve) => setTimeout(resolve, 300 * tries));
    }
  }
}

export async function listTables(fields = {}) {
  const tables = [];
  let pageToken = "";
  do {
    const page = await call("TableService/ListTables?digest", { ...fields, pageToken });
    tables.push(...page.tables);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return tables;
}

export const isLocal = () => session.caller.role === "ROLE_LOCAL";

// Only for leaving out what would be refused. The API decides.
export const hasRole = (...roles) =>
  isLocal() || roles.some((role) => session.caller.role === `ROLE_${role}`);

let touchedMs = -Infinity;

// Tells the bridge that a person is still here.
export function stillHere() {
  if (!session.tag || performance.now() - touchedMs < 20_000) return;
  touchedMs = performance.now();
  request("PUT", "/session").catch(() => (touchedMs = -Infinity));
}
