// The list of conversations, a page at a time. It is one stop for Tab; ↑ and ↓ move within it.

import { $, fill, h } from "../common.js";
import { amend, chosen } from "./address.js";
import { linkTo, turnSought } from "./filters.js";
import { outcome, when } from "./parts.js";

const PAGE = 50;

export function drawList(lines, all, loading) {
  const { session, page: named, subject } = chosen();
  const open = lines.findIndex((line) => line.key === session);
  const pages = Math.max(1, Math.ceil(lines.length / PAGE));
  const page = Math.min(pages, Math.max(1, parseInt(named) || 1 + Math.floor(open / PAGE)));
  const start = (page - 1) * PAGE;
  const shown = lines.slice(start, start + PAGE);
  const stop = shown.includes(lines[open]) ? lines[open] : shown[0];
  const turnTo = (label, sign, to) =>
    h("button", { "aria-label": label, "data-key": label, disabled: to < 1 || to > pages, click: () => amend({ page: to }) }, sign);
  const count = shown.length ? `${start + 1}–${start + shown.length} of ${lines.length}` : "None";
  fill($("paging"),
    subject && h("button", { class: "chip", "aria-label": `Remove the filter ${subject}`, click: () => amend({ subject: null }) }, `${subject} ×`),
    h("p", { id: "count", class: "quiet", role: "status" }, count, lines.length < all && ` (${all} in all)`, loading && ", loading more…"),
    pages > 1 && [turnTo("Previous page", "‹", page - 1), turnTo("Next page", "›", page + 1)]);
  fill($("sessions"), shown.map((line) =>
    h("li", {}, h("a", { href: linkTo(line), "data-key": line.key, "aria-current": line.key === session && "true", tabindex: line === stop ? 0 : -1 },
      h("b", {}, line.time ? when(line.time) : line.id),
      outcome(line),
      h("span", { class: "quiet" }, line.shopper && `${line.shopper}: `, line.messages[turnSought(line)])))));
  if ($("sessions").dataset.page !== String(page)) $("sessions").scrollTo(0, 0);
  $("sessions").dataset.page = page;
}

$("sessions").addEventListener("keydown", (event) => {
  const side = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  const next = side && event.target.closest("li")?.[side]?.firstChild;
  if (!next) return;
  event.preventDefault();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
});
