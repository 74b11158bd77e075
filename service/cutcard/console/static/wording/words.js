// The API's names, in words for people.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => capital(text) + (/[.?]$/.test(text) ? "" : ".");

export const codeWords = (code) => capital(code.toLowerCase().replaceAll("_", " "));

export const enumWords = (name) =>
  codeWords(name.replace(/^(CHOICE|OFFER|OUTCOME|ROLE|FATE|WAGER_KIND|TRANSFER_KIND|TABLE_STATUS)_/, ""));

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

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
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

// The one thing that is due, in few enough words to read from across the table.
export function headline({ due, status, seats }) {
  if (!due) return "Not running";
  const split = seats.find((seat) => seat.seat === due.seat)?.hands.length > 1;
  const place = `seat ${due.seat}${split ? `, hand ${due.hand}` : ""}`;
  return {
    NOTHING: status === "TABLE_STATUS_CLOSED" ? "Table closed" : "Table paused",
    SIGN_IN: "Dealer needed",
    SHOE: "Change the shoe",
    BURN: "Burn a card",
    BETS: "Bets are open",
    WALLET: "Wait for the wallet",
    CARD: due.seat ? `Card to ${place}` : due.faceDown ? "Hole card, face down" : "Card to dealer",
    OFFERS: "Offers are open",
    PEEK: "Peek",
    DECISION: `${capital(place)} decides`,
    REVEAL: "Reveal",
    END: "End the round",
    RULING: "Halted",
  }[due.kind.replace("DUE_KIND_", "")];
}
