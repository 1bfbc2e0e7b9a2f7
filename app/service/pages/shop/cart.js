// The cart, and its hand-over to the site that the page is embedded in.

import { $, fill, h } from "../common.js";
import { checkOut, sends, setQuantity, takeOut } from "./buttons.js";
import { hasPage, linked, money, picture } from "./goods.js";
import { embedded, hearHost, tellHost } from "./place.js";

let cart = { lines: [] };
let changesAtPress = null; // those that the shopper had before them when they pressed "Check out"

const changes = () => cart.lines.map((line) => line.change).filter(Boolean).join("\n");
const forSale = () => cart.lines.filter((line) => line.available);

function quantity(line, key) {
  const change = ({ target }) => {
    const detail = setQuantity(line, Number(target.value));
    if (!target.dispatchEvent(new CustomEvent("press", { bubbles: true, cancelable: true, detail }))) target.value = line.quantity;
  };
  const choices = new Set([...Array.from({ length: 10 }, (_, i) => i + 1), line.quantity]);
  return h("select", { "data-sends": "", "data-key": `quantity ${key}`, "aria-label": `Quantity of ${line.title}`, change },
    [...choices].map((count) => h("option", { selected: count === line.quantity }, count)));
}

function row(line) {
  const key = `${line.product} ${line.variant}`;
  return h("li", { class: !line.available && "unavailable" },
    picture(line),
    h("div", {},
      h("h3", {}, linked(line, line.title)),
      h("p", { class: "quiet" }, line.variant),
      line.change && h("p", { class: "change" }, line.change),
      h("p", { class: "amend" },
        line.available && quantity(line, key),
        h("button", { ...sends(takeOut(line)), class: "plain", "aria-label": `Remove ${line.title}` }, "Remove"))),
    h("b", {}, line.available && line.price != null && money(line.price * line.quantity, line.currency)));
}

export function drawCart(next = { lines: [] }) {
  cart = next;
  const count = cart.lines.reduce((sum, line) => sum + line.quantity, 0);
  fill($("open-cart"), "Cart", count > 0 && [" ", h("b", { class: "count" }, count)]);
  fill($("lines"), cart.lines.map(row));
  fill($("outcome"));
  fill($("total"), forSale().length > 0 && [
    cart.total != null && h("p", {}, h("span", {}, "Total"), h("b", {}, money(cart.total, cart.currency))),
    h("button", { ...sends(checkOut(), "check out"), class: "primary" }, "Check out"),
  ]);
}

export const cartIsEmpty = () => !cart.lines.length;

function say(...content) {
  fill($("outcome"), content);
  if (!$("cart").open) $("cart").showModal();
}

/** Where nothing takes the cart, each line leads to its product. */
function showLinks() {
  const lines = forSale();
  say(
    h("p", {}, lines.some(hasPage) ? "Open each product to buy it in the shop:" : "To order, give the shop this list:"),
    h("ul", { class: "order" }, lines.map((line) =>
      h("li", {}, `${line.quantity} × `, linked(line, line.title), line.variant && `, ${line.variant}`, !hasPage(line) && line.sku && ` (${line.sku})`))));
}

/** The engine has just checked prices and stock. News of a change stops the hand-over until it has been seen. */
export function handOver() {
  const unseen = changes() && changes() !== changesAtPress;
  if (unseen) return say(h("p", { class: "change" }, "Something has changed since you added it. Check out again to go on."));
  if (!embedded) return showLinks();
  say(h("p", {}, "Passing your cart to the shop…"));
  const lines = forSale().map(({ available: _, change: __, ...line }) => line);
  tellHost("cart", { lines, total: cart.total, currency: cart.currency });
}

hearHost("cart taken", () => $("cart").close());
hearHost("cart left", showLinks);
hearHost("cart failed", ({ problems, url }) =>
  say(
    h("ul", { class: "notice" }, problems.map((problem) => h("li", {}, problem))),
    h("p", {}, linked({ url }, "Go to the shop’s cart"))));

addEventListener("press", () => (changesAtPress = $("cart").open ? changes() : null));
$("open-cart").addEventListener("click", () => say());
$("close-cart").addEventListener("click", () => $("cart").close());
$("cart").addEventListener("click", ({ target, detail }) => target === $("cart") && detail < 2 && $("cart").close());
