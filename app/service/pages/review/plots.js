import { svg } from "../common.js";

/** How many sessions have each value from 1 up; null is a miss. Values past the last bar share it. */
export function histogram(label, values) {
  const last = values.some((value) => value > 10) ? 11 : 10;
  const bars = Array.from({ length: last }, (_, i) => [
    i < 10 ? i + 1 : "11+",
    values.filter((value) => value != null && Math.min(value, 11) === i + 1).length,
  ]);
  bars.push(["miss", values.filter((value) => value == null).length]);
  const [tallest, step] = [Math.max(1, ...bars.map(([, count]) => count)), 400 / bars.length];
  const summary = `${label}. ${bars.map(([name, count]) => `${name}: ${count}`).join(", ")}`;
  return svg("svg", { class: "plot", viewBox: "0 0 400 170", role: "img", "aria-label": summary },
    svg("path", { class: "axis", d: "M0,150 H400" }),
    bars.map(([name, count], i) => {
      const height = (130 * count) / tallest;
      return svg("g", { class: name === "miss" && "miss", transform: `translate(${step * (i + 0.5)} 150)` },
        svg("rect", { x: -step * 0.4, y: -height, width: step * 0.8, height, rx: 2 }),
        count > 0 && svg("text", { y: -height - 5 }, count),
        svg("text", { y: 16 }, name));
    }));
}

/** The estimate of buying on each turn, in a band of one standard deviation. */
export function intentPlot(estimates, current) {
  const x = (turn) => 62 + (230 * (turn + 0.5)) / estimates.length;
  const y = (share) => 92 - 84 * Math.min(1, Math.max(0, share));
  const known = [...estimates.entries()].filter(([, estimate]) => estimate);
  const width = Math.min(24, 180 / estimates.length);
  return svg("svg", { class: "plot", viewBox: "0 0 300 112", role: "img", "aria-label": "Intent by turn" },
    svg("path", { class: "axis", d: `M60,${y(1)} H300 M60,${y(0.5)} H300 M60,${y(0)} H300` }),
    svg("text", { x: 26, y: y(1) + 4 }, "buying"),
    svg("text", { x: 26, y: y(0) + 4 }, "browsing"),
    svg("path", { d: known.map(([turn, { mean }], i) => `${i ? "L" : "M"}${x(turn)},${y(mean)}`).join(" ") }),
    known.map(([turn, { mean, variance }]) => {
      const [top, bottom] = [1, -1].map((side) => y(mean + side * Math.sqrt(variance)));
      return [
        svg("rect", { class: "band", x: x(turn) - width / 2, y: top, width, height: bottom - top, rx: 3 }),
        svg("circle", { cx: x(turn), cy: y(mean), r: turn === current ? 5 : 2.5 }),
        (estimates.length < 15 || turn === current) && svg("text", { x: x(turn), y: 108 }, turn + 1),
      ];
    }));
}
