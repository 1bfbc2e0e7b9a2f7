// One conversation: fetched when it is opened, and each turn explained when it is stepped to.

import { $, fill, h, sentence } from "../common.js";
import { amend, chosen, link } from "./address.js";
import { linkTo } from "./filters.js";
import { nothing, outcome, when } from "./parts.js";
import { drawTurn } from "./turn.js";

let open = null; // { key, session or failure, explanations by turn }
let redraw;

const turnIndex = () => Math.max(0, Math.min(open.session.turns.length, parseInt(chosen().turn) || 1) - 1);

function heading(all, lines) {
  const line = all.find((each) => each.key === open.key);
  const at = lines.indexOf(line);
  const neighbour = (label, other) => other && h("a", { href: linkTo(other), "data-key": label }, label);
  return h("div", { class: "heading" },
    line && h("p", {}, h("b", {}, line.id), ` · ${line.shopper ?? line.scenario} · `, line.time && `${when(line.time)} · `, outcome(line)),
    at >= 0 && h("p", { class: "neighbours" },
      neighbour("‹ Previous", lines[at - 1]), h("span", { class: "quiet" }, `${at + 1} of ${lines.length}`), neighbour("Next ›", lines[at + 1])));
}

function steps({ turns }, index) {
  const buttons = turns.map((turn, i) =>
    h("button", {
      class: i === index ? "primary" : turn.understood === false && "unclear",
      title: turn.message,
      tabindex: i === index ? 0 : -1,
      "data-key": i === index && "step",
      "aria-label": `Turn ${i + 1}`,
      "aria-current": i === index && "step",
      click: () => amend({ turn: i + 1 }),
    }, i + 1));
  return h("div", { class: "steps" }, buttons, h("span", { class: "quiet" }, "← → to step"));
}

function unfold(event) {
  event.preventDefault();
  open.unfolded = !open.unfolded;
  redraw();
}

const whole = (opened) =>
  h("details", { class: "box", open: opened.unfolded },
    h("summary", { "data-key": "whole", click: unfold }, "The whole conversation"),
    opened.unfolded && opened.session.turns.map(({ message, reply }) =>
      [h("p", { class: "bubble shopper" }, message), reply && h("p", { class: "bubble shop" }, reply)]));

function body(ask) {
  const { key, session, failure, explanations } = open;
  if (failure) return [h("p", { class: "notice", role: "alert" }, sentence(failure.message)), h("a", { href: link({ session: null, turn: null }) }, "Back to the overview")];
  if (!session) return nothing("Loading…");
  if (!session.turns.length) return nothing("Nothing was said.");
  const index = turnIndex();
  if (!explanations.has(index)) {
    explanations.set(index, {});
    ask(`sessions/${encodeURIComponent(key)}/review/${index + 1}`)
      .then((explain) => explanations.set(index, { explain }), (error) => explanations.set(index, { error }))
      .then(() => open?.key === key && turnIndex() === index && redraw());
  }
  const { explain, error } = explanations.get(index);
  return [
    session.target && nothing(`Target: ${session.target}`),
    session.problems.map((problem) => h("p", { class: "notice" }, problem)),
    whole(open),
    steps(session, index),
    error && h("p", { class: "notice" }, sentence(`there is no evidence for this turn: ${error.message}`)),
    drawTurn(session, index, explain),
  ];
}

export function showSession(key, all, lines, ask) {
  redraw = () => fill($("view"), heading(all, lines), body(ask));
  if (key === open?.key) return redraw();
  const opened = (open = { key, explanations: new Map() });
  ask(`sessions/${encodeURIComponent(key)}/review?explain=false`)
    .then((session) => (opened.session = session), (failure) => (opened.failure = failure))
    .then(() => open === opened && redraw());
  redraw();
  if (!$("view").contains(document.activeElement)) $("view").focus();
  for (const scroller of [$("view"), $("main")]) scroller.scrollTo(0, 0);
}

export const closeSession = () => (open = null);

addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!move || !open?.session || event.altKey || event.target.closest("form")) return;
  if (open.session.turns[turnIndex() + move]) amend({ turn: turnIndex() + move + 1 });
});
