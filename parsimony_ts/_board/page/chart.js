// The board's chart: each run's size against its solve rate, its cost or its Intelligence Index.
import { extent, settled } from "./arithmetic.js";
import { drawAxes } from "./axes.js";
import { html, svg } from "./dom.js";
import { asAmount, asCost, asMean, asPercent, asRange, asRatio, fullNameOf, modelOf } from "./formats.js";
import { clipped, placeLabels, textWidth, trail } from "./labels.js";
import { drawLegend } from "./legend.js";
import { linkTo } from "./route.js";
import { cutScale, linearScale, logScale } from "./scales.js";
import { drawSymbol } from "./symbols.js";
import { withTooltip } from "./tooltip.js";
import { headings } from "./wording.js";

// `better` is the direction in which a run gains on the others.
export const AXES = {
  solve_rate: { name: "Solve rate", title: "Tasks solved", better: 1, gain: "solves more", form: asPercent },
  cost: { name: "Cost", title: "Mean cost of an attempt, USD", better: -1, gain: "costs less", form: asCost },
  intelligence_index: {
    name: "Intelligence Index",
    title: "Artificial Analysis Intelligence Index",
    better: 1,
    gain: "scores higher",
    form: asMean,
  },
  // For a board that has none of the others.
  attempts: { name: "Attempts", title: "Attempts", better: 0, form: asAmount },
};
const CROWD = 30;

/** The rows that have both figures. */
export function plottable(shown, field) {
  return shown.found.rows.filter((row) => row[field] !== null && shown.sizeOf(row) !== null);
}

/** The ranked rows that no other ranked row beats on both axes. */
function frontierOf(shown, field) {
  const { better } = AXES[field];
  const ranked = plottable(shown, field).filter((row) => row.rank);
  const beats = (a, b) => a.rank < b.rank && settled(a[field] * better) > settled(b[field] * better);
  return better && ranked.length > 1
    ? ranked.filter((row) => !ranked.some((other) => beats(other, row)))
    : [];
}

function acrossAxis(field, values, plot) {
  const [least, most] = extent(values);
  const logarithmic = field === "cost" && least > 0 && most > least * 20;
  const scale = (logarithmic ? logScale : cutScale)(values, [plot.left, plot.right], 64);
  const possible = { solve_rate: (tick) => tick <= 1, attempts: Number.isInteger }[field] ?? (() => true);
  scale.ticks = scale.ticks.filter((tick) => tick >= 0 && possible(tick));
  const tick = { solve_rate: (value) => `${asAmount(Math.round(value * 1000) / 10)}%`, cost: asCost }[field];
  return { scale, tick: tick ?? asAmount, title: AXES[field].title + (logarithmic ? " (log scale)" : "") };
}

/** The chart at `width` pixels. Rows outside `chosen` recede, and lose their labels. */
export function drawChart(shown, field, width, chosen) {
  const rows = plottable(shown, field);
  const sizes = rows.flatMap((row) => [shown.sizeOf(row), ...(row.interval ?? [])]);
  if (shown.humanMean !== null) sizes.push(shown.humanMean);
  const tall = rows.length > CROWD ? 600 : rows.length > 6 ? 470 : 340;
  const plot = { right: width - 2, top: 34, bottom: 34 + Math.min(tall, width * 1.15) + 0.5 };
  const y = { scale: linearScale(sizes, [plot.bottom, plot.top], 70), tick: asAmount };
  y.title = `${clipped(headings(shown.found)[shown.found.ranked_by], width / 7)}`;
  plot.left = 12 + Math.max(...y.scale.ticks.map((tick) => textWidth(asAmount(tick))));
  const x = acrossAxis(
    field,
    rows.map((row) => row[field]),
    plot,
  );

  const frontier = new Set(frontierOf(shown, field));
  const points = rows.map((row) => ({
    row,
    x: x.scale.at(row[field]),
    y: y.scale.at(shown.sizeOf(row)),
    ends: row.interval?.map(y.scale.at),
    apart: shown.isApart(row),
    leading: frontier.has(row),
    chosen: chosen.has(row),
  }));
  const edge = points.filter((point) => point.leading).sort((a, b) => a.x - b.x);
  const human = shown.humanMean === null ? null : humanLine(shown, y.scale.at(shown.humanMean), plot);
  const hint = cornerHint(AXES[field], plot, points);
  const labels = labelsFor(points, edge, plot, [human, hint].filter(Boolean));
  const { legend, end } = drawLegend(shown, points, width, plot.bottom + 68);
  return svg(
    "svg",
    {
      class: rows.length > CROWD ? "chart crowded" : "chart",
      viewBox: `0 0 ${width} ${end}`,
      role: "group",
      "aria-label": `Chart of ${y.title} against ${x.title}. The table below has the same figures.`,
    },
    drawAxes(plot, x, y),
    human?.element,
    hint?.element,
    svg("polyline", { class: "frontier", points: edge.map((point) => `${point.x},${point.y}`).join(" ") }),
    drawPoints(shown, field, points, labels),
    legend,
  );
}

function caption(kind, words, x, y, anchor) {
  const width = textWidth(words);
  const left = anchor === "end" ? x - width : x;
  const element = svg("text", { class: kind, x, y, "text-anchor": anchor }, words);
  return { element, box: { left, right: left + width, top: y - 12, bottom: y + 4 } };
}

function humanLine(shown, y, plot) {
  const words = `Human fixes, same tasks: ${asMean(shown.humanMean)}`;
  const { element, box } = caption("human-label", words, plot.right, y - 7, "end");
  const line = svg("path", { class: "human", d: `M${plot.left} ${y}H${plot.right}` });
  return { element: [line, element], box, trail: trail({ x: plot.left, y }, { x: plot.right, y }) };
}

/** Says which corner is the good one, unless a mark is there. */
function cornerHint({ better, gain }, plot, points) {
  if (!better) return null;
  const hint =
    better > 0
      ? caption("hint", `${gain}, writes less ↘`, plot.right, plot.bottom - 8, "end")
      : caption("hint", `↙ ${gain}, writes less`, plot.left + 4, plot.bottom - 8, "start");
  const { left, right, top } = hint.box;
  return points.some(({ x, y }) => x > left - 8 && x < right + 8 && y > top - 8) ? null : hint;
}

function labelsFor(points, edge, plot, captions) {
  const narrow = plot.right < 640;
  const chosen = points.filter((point) => point.chosen);
  const crowded = chosen.length > CROWD;
  const wanted = [...chosen.filter((point) => point.leading), ...chosen.filter((point) => !point.leading)];
  for (const point of wanted) {
    const { agent, rank } = point.row;
    const name = clipped(modelOf(point.row), narrow ? 22 : 34);
    const brief = narrow && !point.leading && chosen.length > 6;
    point.reach = crowded && !point.leading ? 24 : narrow ? 78 : 104;
    point.wordings = [
      agent && !brief && (point.leading || !crowded) && [name, clipped(agent, 30)],
      !(brief && rank) && [name],
      rank && !crowded && [`#${rank}`],
    ].filter(Boolean);
  }
  const most = crowded ? Math.max(edge.length, plot.right / 25) : CROWD;
  const barOf = ({ x, ends }) => ({ left: x - 1, right: x + 1, top: ends[1], bottom: ends[0] });
  return placeLabels(wanted.slice(0, Math.min(most, 60)), {
    plot,
    points,
    taken: captions.map(({ box }) => box),
    bars: crowded ? [] : chosen.filter((point) => point.ends).map(barOf),
    lines: [
      ...edge.slice(1).flatMap((point, place) => trail(edge[place], point)),
      ...captions.flatMap((item) => item.trail ?? []),
    ],
  });
}

function drawPoints(shown, field, points, labels) {
  const labelOf = new Map(labels.map((label) => [label.point, label]));
  const layers = [[], [], []];
  for (const point of points) {
    const { row, x, y, ends } = point;
    const symbol = shown.symbolOf(row);
    const state = `${point.apart ? " faded" : ""}${point.chosen ? "" : " receded"}`;
    const bar =
      ends &&
      svg("path", { class: `interval${state}`, d: `M${x} ${ends[0]}V${ends[1]}`, "--colour": symbol.colour });
    const label = labelOf.has(point) && drawLabel(labelOf.get(point), state);
    const mark = svg(
      "a",
      {
        class: `mark${state}`,
        href: linkTo({ view: "run", run: row.run }),
        "data-run": row.run,
        "aria-label": `${fullNameOf(row)}: ${asMean(shown.sizeOf(row))}, ${AXES[field].form(row[field])}`,
        ...withTooltip(
          () => describe(shown, field, row),
          (on) => [bar, label].filter(Boolean).map((element) => element.classList.toggle("active", on)),
        ),
      },
      svg("circle", { class: point.leading ? "halo" : "target", cx: x, cy: y, r: 11 }),
      drawSymbol(symbol, point.apart, `translate(${x} ${y})`),
    );
    for (const [layer, element] of [bar, label, mark].entries()) layers[layer].push(element);
  }
  return layers.map((layer) => svg("g", null, layer));
}

function drawLabel({ lines, anchor, x, top, leader }, state) {
  return svg(
    "g",
    { class: `label${state}`, "aria-hidden": "true" },
    leader &&
      svg("path", { class: "leader", d: `M${leader[0].x} ${leader[0].y}L${leader[1].x} ${leader[1].y}` }),
    lines.map((line, place) =>
      svg(
        "text",
        { class: place ? "agent" : "model", x, y: top + 11 + place * 14, "text-anchor": anchor },
        line,
      ),
    ),
  );
}

function describe(shown, field, row) {
  const facts = [
    ["Rank", row.rank ?? "unverified"],
    [headings(shown.found)[shown.found.ranked_by], asMean(shown.sizeOf(row))],
    row.interval && ["95% interval", asRange(row.interval)],
    [AXES[field].name, AXES[field].form(row[field])],
    row.vs_peers !== null && ["vs. peers", asRatio(row.vs_peers)],
  ];
  return [
    html("b", null, modelOf(row)),
    row.agent && html("span", null, row.agent),
    html(
      "dl",
      null,
      facts.filter(Boolean).map(([name, value]) => [html("dt", null, name), html("dd", null, value)]),
    ),
  ];
}
