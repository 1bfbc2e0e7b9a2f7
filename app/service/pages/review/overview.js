// The first screen: what an owner can act on, then the figures.

import { counted, h } from "../common.js";
import { linkTo, subjectOf } from "./filters.js";
import { box, nothing, table } from "./parts.js";
import { histogram } from "./plots.js";

const FIRST = 8; // findings shown before "more"
const FINDINGS = {
  lacking: ["Asked for, and the shop lacks it", "Nothing in stock fitted these wishes."],
  unanswered: ["Questions left unanswered", "The listing, or the shop’s own answers, did not say."],
  unclear: ["Messages not understood", "The assistant had to ask what was meant."],
};
const fixed = (digits) => (number) => number.toFixed(digits);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
// A column appears when the material has it.
const METRICS = {
  count: ["Sessions", String],
  score: ["Score", fixed(3)],
  interval: ["95% interval", (ends) => ends.map(fixed(3)).join(" to ")],
  hit_rate: ["Hit rate", percent],
  mrr: ["MRR", fixed(3)],
  mttc: ["Turns to hit", fixed(2)],
  chosen: ["Chose a product", percent],
  turns: ["Turns", fixed(1)],
};

function findings(kind, lines) {
  const [title, meaning] = FINDINGS[kind];
  const groups = new Map();
  for (const line of lines) {
    for (const finding of line.findings.filter((each) => each.kind === kind)) {
      const key = subjectOf(finding);
      if (!groups.has(key)) groups.set(key, { key, subject: finding.subject, lines: new Set() });
      groups.get(key).lines.add(line);
    }
  }
  const sorted = [...groups.values()].sort((a, b) => b.lines.size - a.lines.size);
  const others = Object.fromEntries(Object.keys(FINDINGS).map((name) => [name, null]));
  const list = (some) => h("ol", { class: "findings" }, some.map(({ key, subject, lines: [first], lines: { size } }) =>
    h("li", {}, h("a", { href: linkTo(first, { ...others, [kind]: "on", subject: key }) }, subject || "(an empty message)"), h("b", {}, size))));
  const affected = new Set(sorted.flatMap((group) => [...group.lines])).size;
  return box(title,
    h("p", { class: "tally" }, counted(affected, "conversation")),
    affected > 0 && [nothing(meaning), list(sorted.slice(0, FIRST))],
    sorted.length > FIRST && h("details", {}, h("summary", {}, `${sorted.length - FIRST} more`), list(sorted.slice(FIRST))));
}

/** The service's own figures cover one batch of conversations; these cover those that pass the filters. */
function figuresOf(lines) {
  const mean = (group, measure) => group.reduce((sum, line) => sum + measure(line), 0) / group.length;
  const scenarios = [...new Set(lines.map((line) => line.scenario))];
  return [["all", lines], ...scenarios.map((name) => [name, lines.filter((line) => line.scenario === name)])].map(([name, group]) =>
    ({ name, count: group.length, chosen: mean(group, (line) => !line.miss), turns: mean(group, (line) => line.messages.length) }));
}

export function drawOverview({ kind, metrics, sessions }, lines) {
  if (!lines.length) return nothing(sessions.length ? "No conversation passes these filters." : "There is nothing to review yet.");
  const stored = kind === "conversations";
  const rows = stored ? figuresOf(lines) : metrics;
  const columns = Object.entries(METRICS).filter(([key]) => key in rows[0]);
  const plot = (title, key) => box(title, histogram(title, lines.map((line) => line[key])));
  return [
    stored && h("div", { class: "boxes" }, Object.keys(FINDINGS).map((each) => findings(each, lines))),
    box("By scenario", table(
      ["Scenario", ...columns.map(([, [title]]) => title)],
      rows.map((row) => ({ cells: [row.name, ...columns.map(([key, [, format]]) => (row[key] == null ? "" : format(row[key])))] })))),
    kind !== "cases" && h("div", { class: "boxes" }, plot("Hit turn", "hit_turn"), plot("Place shown at the hit", "rank")),
    stored && nothing("A hit is the first showing of the product that the shopper went on to choose, and kept."),
    !stored && lines.some((line) => line.findings.length) && findings("unclear", lines),
  ];
}
