// The reports: return against theory for each currency, irregularities by dealer, and game protection.

import { empty, fact, grid } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, signedMoney } from "../../wording/money.js";
import { language, say } from "../../wording/say.js";
import { dateTime, irregularityName, tableName } from "../../wording/words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 280, 52, 16, 12, 40];
const MAX_DEALERS = 50;
const LEAST_CHANCE = 1e-6;

const fixed = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
const number = (value, digits = 0) => value.toLocaleString(language, fixed(digits));
const percent = (value, digits = 2) =>
  (value / 100).toLocaleString(language, { style: "percent", ...fixed(digits) });

// Round values that cover the range in about four steps.
function ticks(low, high, least) {
  const rough = Math.max((high - low) / 4, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((times) => times * power >= rough) * power;
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(Math.ceil(high / step) - first, 1) + 1 },
    (_, index) => (first + index) * step,
  );
}

function returnChart({ currency, points, mainGame }) {
  const banded = points.filter(({ soFar }) => soFar.lowPercent !== undefined);
  // The first few rounds swing so far that they would flatten the rest.
  const shown = banded.length > 1 ? banded : points;
  const values = shown.flatMap(({ soFar }) => Object.values(soFar));
  const ys = ticks(Math.min(...values), Math.max(...values), 1);
  const xs = ticks(0, shown.at(-1).rounds, 1);
  const x = (rounds) => LEFT + (rounds / xs.at(-1)) * (WIDTH - LEFT - RIGHT);
  const y = (value) => TOP + ((ys.at(-1) - value) / (ys.at(-1) - ys[0])) * (HEIGHT - TOP - BOTTOM);
  const trace = (list, name) => list.map(({ rounds, soFar }) => `${x(rounds)},${y(soFar[name])}`).join(" ");
  const label = say("report-chart", {
    currency,
    actual: percent(mainGame.actualPercent),
    theory: percent(mainGame.theoreticalPercent),
  });
  return [
    h(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      ys.map((value) => [
        h("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
        h("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, percent(value, 0)),
      ]),
      xs.map((rounds) =>
        h("text", { x: x(rounds), y: HEIGHT - BOTTOM + 18, "text-anchor": "middle" }, number(rounds)),
      ),
      h(
        "text",
        { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 3, "text-anchor": "middle" },
        say("report-rounds"),
      ),
      h("polygon.band", {
        points: `${trace(banded, "highPercent")} ${trace(banded.toReversed(), "lowPercent")}`,
      }),
      h("polyline.theory", { points: trace(shown, "theoreticalPercent") }),
      h("polyline.actual", { points: trace(shown, "actualPercent") }),
      h("circle", { cx: x(shown.at(-1).rounds), cy: y(shown.at(-1).soFar.actualPercent), r: 4 }),
    ),
    h(
      "p.legend",
      h("span.actual", say("report-actual")),
      h("span.theory", say("report-basic-strategy")),
      h("span.band", say("report-interval")),
    ),
  ];
}

function verdict({ lowPercent, highPercent, theoreticalPercent }) {
  if (lowPercent === undefined) return say("report-too-few");
  const within = lowPercent <= theoreticalPercent && theoreticalPercent <= highPercent;
  const range = { low: percent(lowPercent), high: percent(highPercent) };
  return within ? `✓ ${say("report-inside", range)}` : `▲ ${say("report-outside", range)}`;
}

function sideBetsView({ currency, sideBets }) {
  const row = ({ title, rounds, staked, actualPercent, theoreticalPercent, marginPercent }) =>
    h(
      "tr",
      h("td", h("bdi", title)),
      h("td", number(rounds)),
      h("td", money(staked, currency)),
      h("td", Math.abs(actualPercent - theoreticalPercent) > marginPercent && "▲ ", percent(actualPercent)),
      h("td", percent(theoreticalPercent), marginPercent !== undefined && ` ± ${number(marginPercent, 1)}`),
    );
  const headings = [
    say("report-side-bet"),
    say("report-rounds"),
    say("report-staked"),
    say("report-actual"),
    say("report-theory"),
  ].map((text) => h("th", text));
  return h("table", h("thead", h("tr", headings)), h("tbody", sideBets.map(row)));
}

function currencyView(report) {
  const { currency, staked, house, mainGame, points } = report;
  return h(
    "section.panel",
    h("h2", say("report-return", { currency })),
    h(
      "dl.facts.large",
      mainGame && [
        fact(say("report-actual"), percent(mainGame.actualPercent)),
        fact(say("report-theory"), percent(mainGame.theoreticalPercent)),
      ],
      fact(say("report-staked"), money(staked, currency)),
      fact(say("report-house"), signedMoney(house, currency)),
    ),
    mainGame && [points.length > 0 && returnChart(report), h("p", verdict(mainGame))],
    report.sideBets.length > 0 && sideBetsView(report),
  );
}

function dealersView(dealers) {
  const rows = dealers
    .map((dealer) => {
      const all = Object.values(dealer.slips).reduce((total, next) => total + next, 0);
      return { ...dealer, rate: (100 * all) / Math.max(dealer.rounds, 1) };
    })
    .sort((a, b) => b.rate - a.rate);
  const details = ({ rounds, secondsPerRound, slips, uncheckedRounds }) =>
    [
      say("report-pace", { count: rounds, seconds: Math.round(secondsPerRound) }),
      ...Object.entries(slips)
        .sort(([, a], [, b]) => b - a)
        .map(([code, times]) => `${irregularityName(code)} ×${times}`),
      ...(uncheckedRounds ? [say("report-unchecked", { count: uncheckedRounds })] : []),
    ].join(" · ");
  return h(
    "section.panel",
    { "aria-label": say("report-dealers") },
    h("h2", say("report-dealers-rate")),
    h(
      "ul.bars",
      rows
        .slice(0, MAX_DEALERS)
        .map((row) =>
          h(
            "li",
            h("bdi", row.dealer || say("report-no-dealer")),
            h(
              "span.meter",
              { "aria-hidden": "true" },
              h("span", { style: `width: ${(100 * row.rate) / (rows[0].rate || 1)}%` }),
            ),
            h("b", number(row.rate, 1)),
            h("small", details(row)),
          ),
        ),
    ),
    rows.length > MAX_DEALERS &&
      h("p.muted", say("report-dealers-left-out", { count: rows.length - MAX_DEALERS })),
  );
}

const tipsView = (tips) =>
  tips.length > 0 &&
  h(
    "section.panel",
    { "aria-label": say("report-tips") },
    h("h2", say("report-tips")),
    grid(
      [say("recall-dealer"), `${say("report-tips")}>`, `${say("report-tipped")}>`],
      tips.map((total) => [h("bdi", total.dealer), total.tips, money(total.amount, total)]),
    ),
    h("p.muted", say("report-tips-apart")),
  );

// A flag with no chance of being false is a fact, and not a statistic.
function chance(rate) {
  if (!rate) return "–";
  return rate < LEAST_CHANCE ? `< ${percent(100 * LEAST_CHANCE, 4)}` : percent(100 * rate, 4);
}

function protectionView({ shoes, tables, players, holeCardPlayers, flags, falseAlarmRate }, known) {
  const subjectOf = ({ kind, subject }) =>
    kind === "table" && known.has(subject) ? tableName(known.get(subject)) : subject;
  const row = (flag) => [
    h("bdi", subjectOf(flag)),
    say("report-test", { test: flag.test }),
    chance(flag.falseAlarmRate),
    h("span.wrap", { lang: "en" }, flag.evidence),
  ];
  const heads = [
    say("report-subject"),
    say("report-finding"),
    `${say("report-false-alarms")}>`,
    say("report-evidence"),
  ];
  return h(
    "section.panel",
    { "aria-label": say("report-protection") },
    h("h2", say("report-protection")),
    flags.length > 0 ? grid(heads, flags.map(row)) : h("p", say("report-no-flags")),
    h("p.muted", say("report-tested", { shoes, tables, players, guessers: holeCardPlayers })),
    h("p.muted", say("report-flags-about", { rate: percent(100 * falseAlarmRate, 0) })),
  );
}

export function reportView(report, tables) {
  const { rounds, truncated, firstMs, lastMs, currencies, dealers, tips, protection } = report;
  if (!rounds) return empty(say("recall-no-match"));
  return [
    h(
      "p.muted",
      say(truncated ? "report-latest" : "report-span", {
        count: rounds,
        first: dateTime(firstMs),
        last: dateTime(lastMs),
      }),
    ),
    h("div.reports", currencies.map(currencyView), dealersView(dealers), tipsView(tips)),
    protection && protectionView(protection, tables),
  ];
}
