// Keys press the button that shows them, once for each press, and never for a badge scanner's typing.

import { say } from "../wording/say.js";

// A scanner types a whole token faster than this between characters. Fingers do not.
const BURST_MS = 60;

let lastKeyMs = -Infinity;
let pending;

const TOKEN = /cut_[0-9a-f]{8}_/i;

// A badge scanned into a form would put its token in the journal, or in the address, for good.
function refuseBadge(event) {
  const input = [...event.target.elements].find((element) => TOKEN.test(element.value));
  if (!input) return;
  event.preventDefault();
  event.stopPropagation();
  input.value = "";
  input.setCustomValidity(say("form-was-badge"));
  input.reportValidity();
  for (const kind of ["input", "blur"])
    input.addEventListener(kind, () => input.setCustomValidity(""), { once: true });
}

export function listenForKeys() {
  addEventListener("submit", refuseBadge, { capture: true });
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Shift" || target.closest("input, select, textarea")) return;
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const typed = event.key.length === 1 && event.key !== " ";
    const inBurst = event.timeStamp - lastKeyMs < BURST_MS;
    if (typed && !event.repeat) {
      lastKeyMs = event.timeStamp;
      clearTimeout(pending);
    }
    // A held Enter, or the one that ends a scan, would press whichever button has the focus.
    if (event.key === "Enter" && (event.repeat || inBurst)) event.preventDefault();
    if (document.querySelector("dialog[open]") || (typed && (event.repeat || inBurst))) return;
    const name = CSS.escape(typed ? event.key.toUpperCase() : event.key);
    /** @type {HTMLButtonElement} */
    const button = document.querySelector(`button[aria-keyshortcuts="${name}"]:enabled`);
    if (!button) return;
    event.preventDefault();
    if (typed) pending = setTimeout(() => button.isConnected && button.click(), BURST_MS);
    else button.click();
  });
}
