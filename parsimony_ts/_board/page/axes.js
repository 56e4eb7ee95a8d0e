// The grid, the ticks and the titles of a plot. An axis is { scale, title, tick(value) }.
import { svg } from "./dom.js";

export function drawAxes(plot, x, y) {
  const { left, right, top, bottom } = plot;
  const text = (kind, anchor, across, down, words) =>
    svg("text", { class: kind, "text-anchor": anchor, x: across, y: down }, words);
  const horizontal = y.scale.ticks.map((tick) => {
    const down = Math.round(y.scale.at(tick)) + 0.5;
    return [
      svg("path", { class: "grid", d: `M${left} ${down}H${right}` }),
      text("tick", "end", left - 8, down + 4, y.tick(tick)),
    ];
  });
  const vertical = x.scale.ticks.map((tick) => {
    const across = Math.round(x.scale.at(tick)) + 0.5;
    return [
      svg("path", { class: "axis", d: `M${across} ${bottom}v5` }),
      text("tick", "middle", across, bottom + 20, x.tick(tick)),
    ];
  });
  const { cut } = x.scale;
  const baseline = cut
    ? `M${left} ${bottom}H${cut - 4}m-3 6l6-12m2 12l6-12m-3 6H${right}`
    : `M${left} ${bottom}H${right}`;
  return svg(
    "g",
    { "aria-hidden": "true" },
    horizontal,
    cut && svg("path", { class: "cut", d: `M${cut} ${top}V${bottom}` }),
    vertical,
    svg("path", { class: "axis", d: baseline }),
    text("axis-title", "start", 0, top - 16, y.title),
    text("axis-title", "end", right, bottom + 42, x.title),
  );
}
