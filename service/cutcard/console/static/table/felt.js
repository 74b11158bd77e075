// The felt: the dealer's hand and seven seats, for a live table or for one step of a past round.

import { classes, h } from "../ui/dom.js";
import { amount, money, signedMoney, sum } from "../wording/money.js";
import { sideBetName, wagerTitle } from "./side-bets.js";

const SEATS = [1, 2, 3, 4, 5, 6, 7];
export const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };

export const rankText = (rank) => (rank === "T" ? "10" : rank);
const suitText = (suit) => `${SUITS[suit][0]}\ufe0e`;
export const cardText = ([rank, suit]) => rankText(rank) + suitText(suit);

function cardView(card, key) {
  if (!card) return h("span.card.back", { role: "img", "aria-label": "face-down card" });
  const [rank, suit] = card;
  return h(
    "span.card",
    {
      key,
      class: "hd".includes(suit) && "red",
      role: "img",
      "aria-label": `${rankText(rank)} of ${SUITS[suit][1]}`,
    },
    h("b", rankText(rank)),
    h("small", suitText(suit)),
    h("i", suitText(suit)),
  );
}

export function totalText(hand) {
  if (hand.blackjack) return "Blackjack";
  if (hand.charlie) return "Charlie";
  if (hand.bust) return `Bust ${hand.total}`;
  if (hand.soft && hand.cards.length === 1) return "Ace";
  if (hand.surrendered) return "Surrender";
  return `${hand.soft && hand.total < 21 ? "Soft " : ""}${hand.total}${hand.doubled ? " ×2" : ""}`;
}

// A hand from a free split that then doubles for free has two free stakes, and no paid one.
const freeText = ({ doubled, stake }) => (doubled && stake === "0" ? "Free ×2" : "Free");

function handView(hand, active) {
  const cards = [
    ...hand.cards.map((card, index) => cardView(card, `${index}${card}`)),
    hand.faceDown && cardView(""),
  ].filter(Boolean);
  return h(
    "div.hand",
    { class: classes({ active, bust: hand.bust, blackjack: hand.blackjack }) },
    h("div.cards", { style: `--count: ${cards.length}` }, cards),
    hand.cards.length > 0 && h("span.total", totalText(hand)),
    Number(hand.freeStake) > 0 && h("span.free-stake", freeText(hand)),
  );
}

function stakeView({ wagers = [], hands, currency: known, result }, settings) {
  if (result) {
    const net = BigInt(result.net);
    return h(
      "span.stake",
      { class: net > 0n ? "won" : net < 0n ? "lost" : "" },
      net === 0n
        ? result.payouts.every(({ outcome }) => outcome === "OUTCOME_VOID")
          ? "Void"
          : "Even"
        : signedMoney(net, result),
    );
  }
  if (!wagers.length)
    return known && hands.length > 0 && h("span.stake", money(sum(hands.map((hand) => hand.stake)), known));
  const onHands = (wager) => !sideBetName(wager) && wager.kind !== "WAGER_KIND_INSURANCE";
  const pending = wagers.some(({ state }) => state === "WAGER_STATE_PENDING");
  return [
    h(
      "span.stake",
      { class: pending && "pending" },
      money(sum(wagers.filter(onHands).map((wager) => wager.amount)), wagers[0]),
      pending && "…",
    ),
    h(
      "span.extras",
      wagers
        .filter((wager) => !onHands(wager))
        .map((wager) =>
          h("span", `${wagerTitle(wager, settings).replace("Perfect ", "")} ${amount(wager.amount, wager)}`),
        ),
    ),
  ];
}

function seatView(number, seat, { active = null, mine = 0, pick = null, settings = null }) {
  const hands = seat?.hands.filter((hand) => hand.cards.length) ?? [];
  const isActive = active?.seat === number;
  const label = [isActive && "▶ ", number, mine === number && " · You"];
  return h(
    "div.seat",
    {
      class: classes({
        free: !seat,
        active: isActive,
        mine: mine === number,
        split: hands.length > 1,
        many: hands.length > 2,
      }),
      role: "group",
      "aria-label": `Seat ${number}`,
    },
    h(
      "div.hands",
      hands.map((hand, index) => handView(hand, isActive && active.hand === index + 1)),
    ),
    pick
      ? h(
          "button.spot",
          {
            type: "button",
            onclick: () => pick(number),
            "aria-keyshortcuts": number,
            "aria-label": `Bet for seat ${number}`,
          },
          label,
        )
      : h("span.spot", label),
    h(
      "div.stakes",
      seat && (seat.void ? h("span.stake", "Void") : stakeView(seat, settings)),
      seat?.offer === "OFFER_EVEN_MONEY" && h("span.extras", "Even money"),
    ),
  );
}

// `active` is the { seat, hand } to point at; `pick(seat)` makes the seats buttons.
export function feltView({ dealerHand, seats, rules, caption = "", ...options }) {
  const dealt = dealerHand?.cards.length > 0;
  const pushes = rules?.dealer22 === "push" && dealerHand?.total === 22;
  const dealerActive = options.active?.seat === 0;
  return h(
    "section.felt",
    { "aria-label": "The felt" },
    h(
      "div.cloth",
      caption && h("p.caption", caption),
      h(
        "div.dealer-place",
        { class: dealerActive && "active", role: "group", "aria-label": "Dealer’s hand" },
        h("span.spot", dealerActive && "▶ ", "Dealer"),
        dealt && handView({ ...dealerHand, bust: dealerHand.bust && !pushes }, dealerActive),
      ),
      rules &&
        h(
          "p.motto",
          h("b", `Blackjack pays ${rules.blackjackPays.replace(":", " to ")}`),
          `Dealer ${rules.soft17 === "hit" ? "hits" : "stands on"} soft 17`,
          rules.dealer22 === "push" && " and pushes on 22",
        ),
      h(
        "div.seats",
        SEATS.map((number) =>
          seatView(
            number,
            seats.find((seat) => seat.seat === number),
            options,
          ),
        ),
      ),
    ),
  );
}

export const settledSeats = (result) => result.seats.map((seat) => ({ ...seat, result: seat }));

// The last round stays on the felt until the first bet of the next, as on a real table, or while asked to `linger`.
export function liveFelt(state, { linger = false, mine = 0, pick = null } = {}) {
  const options = { mine, pick };
  const { due, lastResult, settings } = state;
  const fresh = state.seats.some((seat) => seat.wagers.length);
  if ((linger || !fresh) && lastResult) {
    const seats = [...settledSeats(lastResult), ...state.seats];
    const caption = lastResult.void ? "Last round: void" : "Last round";
    return feltView({
      dealerHand: lastResult.dealerHand,
      seats,
      rules: settings?.rules,
      caption,
      ...options,
    });
  }
  const pointed = /_(CARD|DECISION|PEEK|REVEAL)$/.test(due?.kind);
  return feltView({
    dealerHand: state.dealerHand,
    seats: state.seats,
    rules: settings?.rules,
    settings,
    active: pointed && due,
    ...options,
  });
}
