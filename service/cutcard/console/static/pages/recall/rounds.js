// The rounds that a search found.

import { totalText } from "../../table/felt.js";
import { badge, grid } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, signedMoney, sum } from "../../wording/money.js";
import { say } from "../../wording/say.js";
import { dateTime, irregularityName, tableName } from "../../wording/words.js";
import { resultBadges } from "./round.js";

// Currencies are never added together.
function byCurrency(stakes, pick, format) {
  const currencies = [...new Set(stakes.map((each) => each.currency))];
  return currencies.map((currency) => {
    const alike = stakes.filter((each) => each.currency === currency);
    return h("div", format(sum(alike.map(pick)), alike[0]));
  });
}

const staked = (stakes) => byCurrency(stakes, (each) => each.staked, money);
const net = (stakes, sign) =>
  byCurrency(stakes, (each) => sign * (BigInt(each.paid) - BigInt(each.staked)), signedMoney);

const TABLE_MONEY = {
  heads: [`${say("recall-players")}>`, `${say("recall-staked")}>`, `${say("recall-house")}>`],
  cells: ({ result: { seats, crowd } }) => [
    crowd.reduce((players, { positions }) => players + positions, seats.length),
    staked([...seats, ...crowd]),
    net([...seats, ...crowd], -1n),
  ],
};

const PLAYER_MONEY = {
  heads: [say("recall-player"), `${say("recall-staked")}>`, `${say("recall-players-net")}>`],
  cells: ({ positions }) => [
    [...new Set(positions.map(({ player }) => player))].map((player) => h("div", h("bdi", player))),
    staked(positions),
    net(positions, 1n),
  ],
};

// `tables` has each table's outline by its id. Each link keeps the search, so that its round can lead back.
export function roundsView(rounds, tables, query) {
  const columns = query.get("player") ? PLAYER_MONEY : TABLE_MONEY;
  const row = (found) => {
    const { table, result, damage } = found;
    const proposals = tables.get(table)?.proposals ?? [];
    const link = new URLSearchParams([...query, ["round", result.round]]);
    if (result.crowd.length && found.positions.length) link.set("who", found.positions[0].player);
    return [
      h("a", { href: `/recall?${link}` }, result.round),
      tableName(tables.get(table) ?? { table }),
      dateTime(result.endedMs),
      h("bdi", result.dealer),
      result.dealerHand?.cards.length ? totalText(result.dealerHand) : "–",
      ...columns.cells(found),
      h(
        "div.badges",
        damage && badge("bad", say("recall-damaged")),
        resultBadges(
          result,
          proposals.some(({ standing }) => standing.round === result.round),
        ),
        [...new Set(result.irregularities)].map((code) => badge("warn", irregularityName(code))),
      ),
    ];
  };
  const heads = [
    say("recall-round"),
    say("recall-table"),
    say("recall-ended"),
    say("recall-dealer"),
    say("recall-had"),
  ];
  return grid([...heads, ...columns.heads, say("recall-notes")], rounds.map(row));
}
