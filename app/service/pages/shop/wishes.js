// What the shopper is looking for: the needs, and the facts of the one in focus.

import { $, fill, h } from "../common.js";
import { dropNeed, focusNeed, removeFact, sends } from "./buttons.js";

function tab(need) {
  const met = need.status === "met";
  const attributes = need.in_focus ? { "aria-current": true, "data-key": `need ${need.number}` } : sends(focusNeed(need), `need ${need.number}`);
  return h("span", { class: "need" },
    h("button", attributes, met && h("span", { role: "img", "aria-label": "Chosen:" }, "✓ "), need.name),
    !met && h("button", { ...sends(dropNeed(need)), "aria-label": `Stop looking for ${need.name}` }, "×"));
}

const chip = (fact) =>
  h("button", { ...sends(removeFact(fact)), class: `chip ${fact.status}`, "aria-label": `Remove ${fact.label}` },
    fact.source === "profile" && h("small", {}, "usually"), fact.label, fact.status === "contradicted" && "?");

export function drawWishes({ needs, facts }) {
  fill($("needs"), needs.length > 1 && needs.map(tab));
  fill($("chips"), facts.map(chip));
}
