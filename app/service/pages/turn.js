// One turn of a session, taken apart.

import { h, rowList } from "./common.js";
import { intentPlot } from "./plots.js";

const START = { phase: "opening", facts: [], declined: [], budget: { min: null, max: null } };
const nothing = (text) => h("p", { class: "quiet" }, text);
const fixed = (number, digits = 2) => (typeof number === "number" ? number.toFixed(digits) : "");

export const box = (title, ...content) => h("section", { class: "box" }, h("h2", {}, title), content);

export const table = (head, rows) =>
  h("table", {},
    h("thead", {}, h("tr", {}, head.map((name) => h("th", {}, name)))),
    h("tbody", {}, rows.map(({ cells, kind }) => h("tr", { class: kind }, cells.map((cell) => h("td", {}, cell))))));

function act({ act: name, attribute, value, hard_from: _, ...fields }) {
  const shown = (value) => (Array.isArray(value) ? `${value.length}` : typeof value === "number" ? fixed(value) : value);
  const parts = Object.entries(fields)
    .filter(([, value]) => value && value.length !== 0)
    .map(([field, value]) => (value === true ? field : `${field}: ${shown(value)}`));
  return h("li", {}, h("b", {}, name), ` ${attribute ?? ""} ${value ? `“${value}” ` : ""}`, h("span", { class: "quiet" }, parts.join(" · ")));
}

function stateOf({ phase, facts, declined, budget: { min, max } }) {
  return new Map([
    ["phase", phase],
    ...(min == null && max == null ? [] : [["budget", `${min ?? ""}..${max ?? ""}`]]),
    ...declined.map((attribute) => [attribute, "declined"]),
    ...facts.map((fact) => [`${fact.attribute} “${fact.value}”`, fact.status]),
  ]);
}

function change(snapshotBefore, snapshot) {
  const [before, after] = [stateOf(snapshotBefore), stateOf(snapshot)];
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
  const kept = [...after].filter(([key]) => !changed.includes(key));
  return [
    changed.length
      ? h("ul", {}, changed.map((key) =>
          h("li", {}, h("b", {}, key), ` ${before.get(key) ?? "absent"} → ${after.get(key) ?? "absent"}`)))
      : nothing("Nothing changed."),
    h("div", { class: "chips" }, kept.map(([key, status]) => h("span", { class: `chip ${status}` }, `${key}: ${status}`))),
  ];
}

function question(asked) {
  if (!asked) return nothing("Nothing was asked.");
  const gains = Object.entries(asked.gains).sort(([, a], [, b]) => b - a);
  return [
    h("p", {}, h("b", {}, asked.attribute), `: ${asked.why}`),
    h("div", { class: "gains" }, gains.map(([attribute, gain]) => [
      h("span", {}, attribute),
      h("progress", { value: Math.max(0, gain), max: gains[0][1] > 0 ? gains[0][1] : 1, "aria-label": attribute }),
      h("span", {}, fixed(gain, 3)),
    ])),
  ];
}

function evidence({ products, target }) {
  const ranked = products.map((product, i) => ({ ...product, place: `${i + 1}.` }));
  if (target && !products.some(({ id }) => id === target.id)) ranked.push({ ...target, place: "Not shown:" });
  if (!ranked.length) return nothing("No product was shown.");
  const terms = [...new Set(ranked.flatMap(({ terms }) => Object.keys(terms).filter((name) => terms[name])))];
  return table(["Product", "Score", ...terms], ranked.map((product) => ({
    kind: product.id === target?.id && "target",
    cells: [
      `${product.place} ${product.title || product.id}`,
      fixed(product.score),
      ...terms.map((name) => fixed(product.terms[name] || null)),
    ],
  })));
}

export function drawTurn(session, index) {
  const { message, reply, error, counts, explain } = session.turns[index];
  const exchange = box(`Turn ${index + 1}`,
    h("p", { class: "bubble shopper" }, message),
    reply && h("p", { class: "bubble shop" }, reply),
    error && h("p", { class: "notice" }, error),
    explain?.understood === false && h("p", { class: "bad" }, "This message was not understood."),
    explain?.target && h("p", {}, "The target ranks ", h("b", { id: "rank" }, explain.target.rank), ".",
      !counts && " Showing it does not count yet, as the shopper has still to change their mind."));
  if (!explain) return exchange;
  const { intent } = explain;
  const before = session.turns.slice(0, index).findLast((turn) => turn.explain)?.explain.snapshot ?? START;
  return [
    exchange,
    h("div", { class: "boxes" },
      box("Acts", h("ol", { class: "acts" }, explain.acts.map(act))),
      box("State change", change(before, explain.snapshot)),
      box("Intent",
        h("p", {}, h("b", {}, intent.symbol), ` ${fixed(intent.mean)} ± ${fixed(Math.sqrt(intent.variance))}`),
        intentPlot(session.turns.map((turn) => turn.explain?.intent), index))),
    box("Why that question", question(explain.question)),
    box("Evidence", evidence(explain)),
    box("Rows", rowList(explain.rows)),
  ];
}
