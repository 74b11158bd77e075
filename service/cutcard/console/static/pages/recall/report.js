// The reports: return against theory for each currency, and slips by dealer.

import { empty, fact } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, signedMoney } from "../../wording/money.js";
import { codeWords, count, dateTime } from "../../wording/words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 280, 52, 16, 12, 40];
const MAX_DEALERS = 50;

const percent = (value) => `${value.toFixed(2)}%`;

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
  const label = `Return in ${currency}: ${percent(mainGame.actualPercent)}, against ${percent(mainGame.theoreticalPercent)} in theory`;
  return [
    h(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      ys.map((value) => [
        h("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
        h("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, `${value}%`),
      ]),
      xs.map((rounds) =>
        h(
          "text",
          { x: x(rounds), y: HEIGHT - BOTTOM + 18, "text-anchor": "middle" },
          rounds.toLocaleString("en"),
        ),
      ),
      h("text", { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 3, "text-anchor": "middle" }, "Rounds"),
      h("polygon.band", {
        points: `${trace(banded, "highPercent")} ${trace(banded.toReversed(), "lowPercent")}`,
      }),
      h("polyline.theory", { points: trace(shown, "theoreticalPercent") }),
      h("polyline.actual", { points: trace(shown, "actualPercent") }),
      h("circle", { cx: x(shown.at(-1).rounds), cy: y(shown.at(-1).soFar.actualPercent), r: 4 }),
    ),
    h(
      "p.legend",
      h("span.actual", "Actual"),
      h("span.theory", "Theory, with basic strategy"),
      h("span.band", "95% interval"),
    ),
  ];
}

function verdict({ lowPercent, highPercent, theoreticalPercent }) {
  if (lowPercent === undefined) return "Too few rounds to compare with theory.";
  const within = lowPercent <= theoreticalPercent && theoreticalPercent <= highPercent;
  return `${within ? "✓ Theory is inside" : "▲ Theory is outside"} the 95% interval, ${percent(lowPercent)} to ${percent(highPercent)}.`;
}

function sideBetsView({ currency, sideBets }) {
  const row = ({ title, rounds, staked, actualPercent, theoreticalPercent, marginPercent }) =>
    h(
      "tr",
      h("td", h("bdi", title)),
      h("td", rounds.toLocaleString("en")),
      h("td", money(staked, currency)),
      h("td", Math.abs(actualPercent - theoreticalPercent) > marginPercent && "▲ ", percent(actualPercent)),
      h("td", percent(theoreticalPercent), marginPercent !== undefined && ` ± ${marginPercent.toFixed(1)}`),
    );
  const headings = ["Side bet", "Rounds", "Staked", "Actual", "Theory"].map((text) => h("th", text));
  return h("table", h("thead", h("tr", headings)), h("tbody", sideBets.map(row)));
}

function currencyView(report) {
  const { currency, staked, house, mainGame, points } = report;
  return h(
    "section.panel",
    h("h2", `Return against theory, ${currency}`),
    h(
      "dl.facts.large",
      mainGame && [
        fact("Actual", percent(mainGame.actualPercent)),
        fact("Theory", percent(mainGame.theoreticalPercent)),
      ],
      fact("Staked", money(staked, currency)),
      fact("House", signedMoney(house, currency)),
    ),
    mainGame && [points.length > 0 && returnChart(report), h("p", verdict(mainGame))],
    report.sideBets.length > 0 && sideBetsView(report),
  );
}

function dealersView(dealers) {
  const rows = dealers
    .map((dealer) => {
      const slips = Object.values(dealer.slips).reduce((total, next) => total + next, 0);
      return { ...dealer, rate: (100 * slips) / Math.max(dealer.rounds, 1) };
    })
    .sort((a, b) => b.rate - a.rate);
  const details = ({ rounds, secondsPerRound, slips, uncheckedRounds }) =>
    [
      `${count(rounds, "round")} at ${secondsPerRound.toFixed(0)} s`,
      ...Object.entries(slips)
        .sort(([, a], [, b]) => b - a)
        .map(([code, times]) => `${codeWords(code).toLowerCase()} ×${times}`),
      ...(uncheckedRounds ? [`${uncheckedRounds} not fully checked`] : []),
    ].join(" · ");
  return h(
    "section.panel",
    { "aria-label": "Slips by dealer" },
    h("h2", "Slips by dealer, per 100 rounds"),
    h(
      "ul.bars",
      rows
        .slice(0, MAX_DEALERS)
        .map((row) =>
          h(
            "li",
            h("bdi", row.dealer || "No dealer"),
            h(
              "span.meter",
              { "aria-hidden": "true" },
              h("span", { style: `width: ${(100 * row.rate) / (rows[0].rate || 1)}%` }),
            ),
            h("b", row.rate.toFixed(1)),
            h("small", details(row)),
          ),
        ),
    ),
    rows.length > MAX_DEALERS &&
      h(
        "p.muted",
        `${count(rows.length - MAX_DEALERS, "dealer")} with no more slips than these are not shown.`,
      ),
  );
}

export function reportView({ rounds, truncated, firstMs, lastMs, currencies, dealers }) {
  if (!rounds) return empty("No round matches.");
  return [
    h(
      "p.muted",
      `${truncated ? "The latest " : ""}${count(rounds, "round")}, from ${dateTime(firstMs)} to ${dateTime(lastMs)}.`,
      truncated && " “cutcard audit report” reads them all.",
    ),
    h("div.reports", currencies.map(currencyView), dealersView(dealers)),
  ];
}
