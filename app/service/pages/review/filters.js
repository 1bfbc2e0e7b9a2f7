// Which conversations are listed, and in what order.

import { $, fill, h } from "../common.js";
import { amend, chosen, link } from "./address.js";

const SLOW = 3; // a hit after this turn is slow
const KINDS = ["lacking", "unanswered", "unclear"];
const SORTS = {
  "": ["Latest first", () => 0],
  reversed: ["Earliest first", (line, index) => -index],
  longest: ["Most turns", (line) => -line.messages.length],
  slowest: ["Slowest hit", (line) => -(line.hit_turn ?? 0)],
  lowest: ["Lowest place", (line) => -(line.rank ?? 0)],
  findings: ["Most findings", (line) => -line.findings.length],
};

/** Findings that differ only in case, spacing or closing punctuation are counted as one. */
export const subjectOf = ({ subject }) => subject.toLowerCase().replace(/\s+/g, " ").replace(/[\s.!?]+$/, "").trim() || subject;

const wanted = (line, filter, kind) =>
  line.findings.find((finding) => finding.kind === kind && (!filter.subject || subjectOf(finding) === filter.subject));

function passes(line, filter) {
  const words = (filter.search ?? "").toLowerCase();
  const began = new Date(1000 * line.time);
  return KINDS.every((kind) => !filter[kind] || wanted(line, filter, kind)) &&
    (!filter.misses || line.miss) &&
    (!filter.slow || line.hit_turn > SLOW) &&
    (!filter.scenario || line.scenario === filter.scenario) &&
    (!filter.shopper || line.shopper === filter.shopper) &&
    (!filter.from || began >= new Date(`${filter.from}T00:00`)) &&
    (!filter.to || began <= new Date(`${filter.to}T23:59:59.999`)) &&
    [line.id, ...line.messages].some((text) => text.toLowerCase().includes(words));
}

export function filtered(lines, filter = chosen()) {
  const [, key] = SORTS[filter.sort] ?? SORTS[""];
  return lines
    .map((line, index) => [line, key(line, index)])
    .filter(([line]) => passes(line, filter))
    .sort(([, a], [, b]) => a - b)
    .map(([line]) => line);
}

/** The index of the turn for which a conversation is in the list. */
export const turnSought = (line, filter = chosen()) =>
  KINDS.map((kind) => filter[kind] && wanted(line, filter, kind)).find(Boolean)?.turn ?? 0;

export const linkTo = (line, changes = {}) =>
  link({ ...changes, session: line.key, turn: turnSought(line, { ...chosen(), ...changes }) + 1, page: null });

export function offerFilters(kind, lines) {
  const { scenario, sort } = $("filters").elements;
  const distinct = (name) => [...new Set(lines.map((line) => line[name]).filter(Boolean))].sort();
  const names = kind === "conversations" ? {} : { "": "As played", reversed: "In reverse" };
  for (const label of $("filters").querySelectorAll("[data-only]")) label.hidden = label.dataset.only !== kind;
  fill(scenario, h("option", { value: "" }, "All"), distinct("scenario").map((name) => h("option", {}, name)));
  fill(sort, Object.entries(SORTS).map(([value, [name]]) => h("option", { value }, names[value] ?? name)));
  fill($("shoppers"), distinct("shopper").map((value) => h("option", { value })));
}

export function showFilters() {
  const filter = chosen();
  for (const field of $("filters").elements) {
    if (field.type === "checkbox") field.checked = Boolean(filter[field.name]);
    else if (field !== document.activeElement) field.value = filter[field.name] ?? "";
  }
}

$("filters").addEventListener("submit", (event) => event.preventDefault());
$("filters").addEventListener("input", ({ target }) => {
  const value = target.type === "checkbox" ? target.checked && "on" : target.value;
  amend({ [target.name]: value, page: null, session: null, turn: null, ...(KINDS.includes(target.name) && { subject: null }) });
});
