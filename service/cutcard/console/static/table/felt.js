// The felt: the dealer's hand, and seven seats or a common hand. For a live table, or one step of a past round.

import { classes, h } from "../ui/dom.js";
import { say } from "../wording/say.js";
import { isCommon } from "../wording/words.js";
import { stakesView } from "./stakes.js";

const SEATS = [1, 2, 3, 4, 5, 6, 7];
const PATHS_SHOWN = 6;
const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };

export const rankText = (rank) => (rank === "T" ? "10" : rank);
export const suitText = (suit) => `${SUITS[suit]}\ufe0e`;
const cardText = ([rank, suit]) => rankText(rank) + suitText(suit);

function cardView(card, key) {
  if (!card) return h("span.card.back", { role: "img", "aria-label": say("card-face-down") });
  const [rank, suit] = card;
  return h(
    "span.card",
    {
      key,
      class: "hd".includes(suit) && "red",
      role: "img",
      "aria-label": say("card-name", { rank: rankText(rank), suit }),
    },
    h("b", rankText(rank)),
    h("small", suitText(suit)),
    h("i", suitText(suit)),
  );
}

function cardsView({ cards, faceDown = false }) {
  const views = [
    ...cards.map((card, index) => cardView(card, `${index}${card}`)),
    ...(faceDown ? [cardView("")] : []),
  ];
  return h("div.cards", { style: `--count: ${views.length}` }, views);
}

export function totalText(hand) {
  const { total } = hand;
  if (hand.blackjack) return say("hand-blackjack");
  if (hand.charlie) return say("hand-charlie");
  if (hand.bust) return say("hand-bust", { total });
  if (hand.soft && hand.cards.length === 1) return say("hand-ace");
  if (hand.surrendered) return say("hand-surrender");
  return `${hand.soft && total < 21 ? say("hand-soft", { total }) : total}${hand.doubled ? " ×2" : ""}`;
}

// A hand from a free split that then doubles for free has two free stakes, and no paid one.
const freeText = ({ doubled, stake }) => say(doubled && stake === "0" ? "hand-free-twice" : "hand-free");

const handView = (hand, active) =>
  h(
    "div.hand",
    { class: classes({ active, bust: hand.bust, blackjack: hand.blackjack }) },
    cardsView(hand),
    h(
      "div.tags",
      hand.cards.length > 0 && h("span.total", totalText(hand)),
      Number(hand.freeStake) > 0 && h("span.free-stake", freeText(hand)),
    ),
  );

function seatView(number, seat, { active = null, mine = 0, pick = null, crowd = null }) {
  const hands = seat?.hands.filter((hand) => hand.cards.length) ?? [];
  const isActive = active?.seat === number;
  const label = [isActive && "▶ ", number, mine === number && ` · ${say("felt-you")}`];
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
      "aria-label": say("felt-seat", { seat: number }),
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
            "aria-label": say("felt-bet-for-seat", { seat: number }),
          },
          label,
        )
      : h("span.spot", label),
    stakesView(seat, crowd?.seats.find((each) => each.seat === number)?.players),
  );
}

const seatsView = (seats, options) =>
  h(
    "div.seats",
    SEATS.map((number) =>
      seatView(
        number,
        seats.find((seat) => seat.seat === number),
        options,
      ),
    ),
  );

// The hands that the most players have made of the common cards.
function pathsView(paths) {
  const dealt = paths.filter(({ hands }) => hands[0]?.cards.length).sort((a, b) => b.players - a.players);
  return h(
    "ul.paths",
    dealt
      .slice(0, PATHS_SHOWN)
      .map(({ hands, players, takesCard }) =>
        h(
          "li",
          { class: takesCard && "takes" },
          h("b", hands.map(totalText).join(" | ")),
          say("felt-players", { players }),
          takesCard && h("small", say("felt-takes-card")),
        ),
      ),
    dealt.length > PATHS_SHOWN && h("li", say("felt-other-hands", { hands: dealt.length - PATHS_SHOWN })),
  );
}

// The cards as they lie before the dealer, in one row, whatever each player has made of them.
const commonView = (common, { active = null, crowd = null, ownHands = [] }) =>
  h(
    "div.common-place",
    h(
      "div.run",
      { class: active?.seat && "active", role: "group", "aria-label": say("felt-common-cards") },
      common && cardsView(common),
      h(
        "span.spot",
        active?.seat > 0 && "▶ ",
        say("felt-common-cards"),
        crowd?.players > 0 && ` · ${say("felt-players", { players: crowd.players })}`,
      ),
    ),
    ownHands.length > 0
      ? h(
          "ul.paths",
          { "aria-label": say("felt-your-hand") },
          ownHands.map((hand) =>
            h("li.takes", say("felt-your-hand"), h("b", totalText(hand)), hand.cards.map(cardText).join(" ")),
          ),
        )
      : pathsView(common?.paths ?? []),
  );

function mottoView({ blackjackPays, soft17, dealer22, charlie }) {
  const [wins, stake] = blackjackPays.split(":");
  return h(
    "p.motto",
    h("b", say("felt-blackjack-pays", { wins, stake })),
    h("span", say(soft17 === "hit" ? "felt-dealer-hits" : "felt-dealer-stands")),
    dealer22 === "push" && h("span", say("felt-22-pushes")),
    charlie > 0 && h("span", say("felt-charlie", { cards: charlie })),
  );
}

// `active` is the { seat, hand } to point at; `pick(seat)` makes the seats buttons.
export function feltView({ dealerHand, seats, rules, common = null, caption = "", ...options }) {
  const dealt = dealerHand?.cards.length > 0;
  const pushes = rules?.dealer22 === "push" && dealerHand?.total === 22;
  const dealerActive = options.active?.seat === 0;
  return h(
    "section.felt",
    { "aria-label": say("felt") },
    h(
      "div.cloth",
      caption && h("p.caption", caption),
      h(
        "div.dealer-place",
        { class: dealerActive && "active", role: "group", "aria-label": say("felt-dealers-hand") },
        h("span.spot", dealerActive && "▶ ", say("felt-dealer")),
        dealt && handView({ ...dealerHand, bust: dealerHand.bust && !pushes }, dealerActive),
      ),
      rules && mottoView(rules),
      common || isCommon(rules) ? commonView(common, options) : seatsView(seats, options),
    ),
  );
}

export const settledSeats = (result) => result.seats.map((seat) => ({ ...seat, result: seat }));

export const hasStakes = ({ seats, crowd }) => seats.some((seat) => seat.wagers.length) || crowd?.players > 0;

// The last round stays on the felt until the first bet of the next, as on a real table, or while asked to `linger`.
export function liveFelt(state, { linger = false, mine = 0, pick = null, ownHands = [] } = {}) {
  const { due, lastResult, settings } = state;
  const shared = { rules: settings?.rules, mine, pick };
  if ((linger || !hasStakes(state)) && lastResult) {
    return feltView({
      ...shared,
      dealerHand: lastResult.dealerHand,
      seats: [...settledSeats(lastResult), ...state.seats],
      common: lastResult.common,
      caption: say(lastResult.void ? "felt-last-round-void" : "felt-last-round"),
    });
  }
  // While a card is in the dealer's hand, the felt points where that card goes, or nowhere.
  const [order] = due?.orders?.filter(({ read }) => read !== "0") ?? [];
  const active = order
    ? order.kind === "ORDER_KIND_GIVE" && order
    : /_(CARD|DECISION|PEEK|REVEAL)$/.test(due?.kind) && due;
  const { dealerHand, seats, common, crowd } = state;
  return feltView({ ...shared, dealerHand, seats, common, crowd, ownHands, active });
}
