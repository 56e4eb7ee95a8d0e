// The key to the chart, drawn inside it so that a saved chart has it too.
import { svg } from "./dom.js";
import { clipped, textWidth } from "./labels.js";
import { drawSymbol, NEUTRAL } from "./symbols.js";

const MOST_ORGANISATIONS = 20;

/** Returns the legend, wrapped to `width` below `top`, and where it ends. */
export function drawLegend(shown, points, width, top) {
  const drawn = new Set(points.map((point) => point.row.organisation));
  const organisations = [...shown.symbols].filter(([name]) => drawn.has(name) && (name || drawn.size > 1));
  const ring = NEUTRAL;
  const keys = [
    ...organisations
      .slice(0, MOST_ORGANISATIONS)
      .map(([name, symbol]) => [clipped(name ?? "Not stated", 28), drawSymbol(symbol, false, "scale(.9)")]),
    points.some((point) => point.apart) && ["Unverified", drawSymbol(ring, true, "scale(.85)")],
    points.some((point) => point.row.interval) && [
      "95% interval",
      svg("path", { class: "interval key", d: "M0-7v14", "--colour": "var(--muted)" }),
    ],
    points.some((point) => point.leading) && [
      "Frontier",
      [svg("circle", { class: "halo", r: 7.5 }), drawSymbol(ring, false, "scale(.6)")],
    ],
  ];
  let [x, y] = [0, top];
  const items = keys.filter(Boolean).map(([name, sign]) => {
    const room = 21 + textWidth(name, "400 12px");
    if (x && x + room > width) [x, y] = [0, y + 22];
    const item = svg(
      "g",
      { transform: `translate(${x + 8} ${y})` },
      sign,
      svg("text", { x: 13, y: 4 }, name),
    );
    x += room + 18;
    return item;
  });
  return { legend: svg("g", { class: "legend" }, items), end: y + 14 };
}
