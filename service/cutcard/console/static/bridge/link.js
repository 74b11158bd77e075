// The page's one connection: it notices silence, and comes back by itself.

import { redraw } from "../ui/dom.js";
import { language, say } from "../wording/say.js";
import { request, session } from "./api.js";

const SILENCE_MS = 3000;
const RETRY_MS = 1000;
const NO_SUCH_TABLE = ["UNKNOWN_TABLE", "FORBIDDEN", "BAD_REQUEST"];

// `notRunning` has those of the stream's tables that no node runs.
export const link = { up: false, problem: "", signOutInS: null, notRunning: new Set() };

let socket, timer, subscription;
let skewMs = 0;
const beatListeners = [];

// The service's clock, since a terminal's own may be wrong.
export const serviceTimeMs = () => Date.now() + skewMs;

// About once a second, even in a background tab, where the browser slows timers down.
export const onBeat = (listener) => beatListeners.push(listener);

// Replaces the page's stream. `receive(batch, first)`: the first batch after each break starts from the present.
// `missing()` is told if there is no such table for this person, which is no fault of the connection.
export function watch(tables, receive, { digest = false, player = "", missing = null } = {}) {
  const fields = { cursors: tables.map((table) => ({ table })), withStates: true, player };
  subscription = tables.length
    ? { ask: { method: "TableService/WatchTables", request: fields, digest }, receive, missing }
    : null;
  connect();
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
}

export function connect() {
  hangUp();
  let first = true;
  link.notRunning.clear();
  socket = new WebSocket(
    `${location.origin.replace("http", "ws")}/stream?session=${session.tag}&language=${language}`,
  );
  socket.onopen = () => subscription && socket.send(JSON.stringify(subscription.ask));
  socket.onclose = () => lose();
  timer = setTimeout(lose, 2 * SILENCE_MS);
  socket.onmessage = ({ data }) => {
    const { error, heartbeat, message } = JSON.parse(data);
    if (NO_SUCH_TABLE.includes(error?.reason) && subscription?.missing) {
      subscription.missing();
      return watch([]);
    }
    if (error) return lose(error.message);
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
    // A heartbeat alone does not make the old picture true again.
    if (message || !subscription) Object.assign(link, { up: true, problem: "" });
    if (heartbeat) {
      skewMs = heartbeat.timeMs - Date.now();
      link.signOutInS = heartbeat.signOutInS;
      for (const listener of beatListeners) listener();
    } else {
      noteNotRunning(message);
      subscription.receive(message, first);
      first = false;
    }
    redraw();
  };
}

// A page for one table has nothing true to show without it. The pit view has its other tables.
function noteNotRunning({ states, notRunning }) {
  for (const { table } of states) link.notRunning.delete(table);
  for (const table of notRunning) link.notRunning.add(table);
  if (link.notRunning.size && !subscription.ask.digest)
    Object.assign(link, { up: false, problem: say("link-no-node") });
}

function lose(problem = say("no-answer")) {
  hangUp();
  Object.assign(link, { up: false, problem });
  redraw();
  timer = setTimeout(connect, RETRY_MS);
  // The cause may be that this person is no longer the one signed in.
  request("GET", "/session", undefined, SILENCE_MS).then(
    (now) => now.tag !== session.tag && location.reload(),
    () => {},
  );
}

addEventListener("offline", () => socket && lose(say("no-network")));
