// Small things that the overview and a conversation both draw.

import { h } from "../common.js";

export const nothing = (text) => h("p", { class: "quiet" }, text);
export const box = (title, ...content) => h("section", { class: "box" }, h("h2", {}, title), content);

export const table = (head, rows) =>
  h("table", {},
    h("thead", {}, h("tr", {}, head.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map(({ cells, kind }) => h("tr", { class: kind }, cells.map((cell) => h("td", {}, cell))))));

export const when = (time) => new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Only a stored conversation has a time. */
export function outcome({ miss, hit_turn, rank, time }) {
  if (miss) return h("span", { class: time ? "quiet" : "bad" }, time ? "no choice" : "miss");
  return h("span", { class: "good" }, hit_turn ? `turn ${hit_turn}, place ${rank}` : time ? "chose" : "passed");
}
