// The side panel: each machine drawn from its live table, with the moves of the latest turn picked out.

import { $, fill, h, rowList, svg } from "../common.js";

const [WIDTH, HEIGHT, BOX_WIDTH, BOX_HEIGHT] = [300, 124, 86, 22];

/** Where a line from a box's centre towards another point leaves the box. */
function rim([x, y], [towardX, towardY]) {
  const [dx, dy] = [towardX - x, towardY - y];
  const share = Math.min((BOX_WIDTH / 2 + 2) / Math.abs(dx), (BOX_HEIGHT / 2 + 2) / Math.abs(dy));
  return [x + dx * share, y + dy * share];
}

function arrow(from, to) {
  const [start, [x, y]] = [rim(from, to), rim(to, from)];
  const degrees = (Math.atan2(y - start[1], x - start[0]) * 180) / Math.PI;
  return svg("g", { class: "fired" },
    svg("path", { d: `M${start} L${x},${y}` }),
    svg("polygon", { points: "0,0 -8,-4 -8,4", transform: `translate(${x} ${y}) rotate(${degrees})` }));
}

function drawMachine(name, { states, moves }, rows) {
  const at = Object.fromEntries(states.map((state, i) => {
    const angle = (2 * Math.PI * i) / states.length;
    return [state, [WIDTH / 2 + 110 * Math.sin(angle), HEIGHT / 2 - 50 * Math.cos(angle)]];
  }));
  const fired = rows.filter((row) => row.machine === name);
  const moved = fired.filter((row) => row.state !== row.to);
  const reached = [...new Map(fired.map((row) => [`${row.attribute} ${row.value}`, row.to])).values()];
  const label = `The ${name} machine: ${moved.map((row) => `${row.state} to ${row.to}`).join(", ") || "no move"}`;
  return h("figure", { class: "machine" },
    h("figcaption", {}, name),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      moves.map(([from, to]) => svg("path", { d: `M${at[from]} L${at[to]}` })),
      states.map((state) =>
        svg("g", { class: reached.includes(state) && "reached", transform: `translate(${at[state]})` },
          svg("rect", { x: -BOX_WIDTH / 2, y: -BOX_HEIGHT / 2, width: BOX_WIDTH, height: BOX_HEIGHT, rx: 11 }),
          svg("text", { y: 4 }, state))),
      moved.map((row) => arrow(at[row.state], at[row.to]))));
}

export function drawPanel(machines, rows) {
  fill($("panel"),
    h("h2", {}, "Machines"),
    Object.entries(machines).map(([name, table]) => drawMachine(name, table, rows)),
    h("h2", {}, "Rows that just fired"),
    rows.length ? rowList(rows) : h("p", { class: "quiet" }, "None yet."));
}
