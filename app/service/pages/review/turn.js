// One turn of a conversation, taken apart.

import { h, rowList } from "../common.js";
import { products, question } from "./evidence.js";
import { box, nothing } from "./parts.js";
import { intentPlot } from "./plots.js";

const START = { phase: "opening", facts: [], declined: [], budget: { min: null, max: null } };

function act({ act: name, attribute, value, hard_from: _, ...fields }) {
  const shown = (value) => (Array.isArray(value) ? value.length : typeof value === "number" ? +value.toFixed(2) : value);
  const parts = Object.entries(fields)
    .filter(([, value]) => value && value.length !== 0)
    .map(([field, value]) => (value === true ? field : `${field}: ${shown(value)}`));
  return h("li", {}, h("b", {}, name), ` ${attribute ?? ""} ${value ? `“${value}” ` : ""}`, h("span", { class: "quiet" }, parts.join(" · ")));
}

function stateOf({ phase, facts, declined, budget: { min, max }, needs = [], cart = [] }) {
  return new Map([
    ["phase", phase],
    ...needs.map(({ status }, i) => [`need ${i + 1}`, status]),
    ...(min == null && max == null ? [] : [["budget", `${min ?? ""}..${max ?? ""}`]]),
    ...declined.map((attribute) => [attribute, "declined"]),
    ...facts.map((fact) => [`${fact.attribute} “${fact.value}”`, fact.status]),
    ...cart.map((line) => [[line.product, line.variant].filter(Boolean).join(", "), `${line.quantity} in the cart`]),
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

/** `explain` is missing until it has been fetched, and where none can be had. */
export function drawTurn(session, index, explain) {
  const turn = session.turns[index];
  const { message, reply, error, intent, snapshot, rows } = turn;
  const exchange = box(`Turn ${index + 1}`,
    h("p", { class: "bubble shopper" }, message),
    reply && h("p", { class: "bubble shop" }, reply),
    error && h("p", { class: "notice" }, error),
    turn.understood === false && h("p", { class: "bad" }, "This message was not understood."));
  if (!turn.acts) return exchange;
  const before = session.turns.slice(0, index).findLast((each) => each.snapshot)?.snapshot ?? START;
  return [
    exchange,
    products(session, index, explain),
    h("div", { class: "boxes" },
      box("Acts", h("ol", { class: "acts" }, turn.acts.map(act))),
      box("State change", change(before, snapshot)),
      intent && box("Intent",
        h("p", {}, h("b", {}, intent.symbol), ` ${intent.mean.toFixed(2)} ± ${Math.sqrt(intent.variance).toFixed(2)}`),
        intentPlot(session.turns.map((each) => each.intent), index))),
    question(turn, explain),
    box("Rows", rowList(rows)),
  ];
}
