// Keys press the button that shows them, once for each press, and never for a badge scanner's typing.

// A scanner types a whole token faster than this between characters. Fingers do not.
const BURST_MS = 60;

let lastKeyMs = -Infinity;
let pending;

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    if (event.key === "Shift" || event.target.closest("input, select, textarea")) return;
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
    const button = document.querySelector(`button[aria-keyshortcuts="${name}"]:enabled`);
    if (!button) return;
    event.preventDefault();
    if (typed) pending = setTimeout(() => button.isConnected && button.click(), BURST_MS);
    else button.click();
  });
}
