// The products on show: their cards, the picking of some to compare, and the comparison.

import { $, counted, fill, h } from "../common.js";
import { add, ask, compare, sends } from "./buttons.js";
import { linked, money, picture } from "./goods.js";

const MARKS = { meets: ["✓", "Meets"], misses: ["✗", "Misses"], unconfirmed: ["?", "Not confirmed"] };
const VERDICTS = { yes: "Yes", no: "No", unknown: "The listing doesn’t say" };
const MOST_COMPARED = 4;

const known = new Map(); // every product that has been shown
const picked = new Set();
let reply = { products: [] };
let comparison = null;

const price = ({ price, was, currency }) =>
  price == null
    ? h("p", { class: "price quiet" }, "No price listed")
    : h("p", { class: was ? "price reduced" : "price" }, money(price, currency),
        was && h("s", {}, h("span", { class: "unseen" }, " was "), money(was, currency)));

const why = (product) =>
  h("ul", { class: "why" }, Object.entries(MARKS).map(([kind, [mark, meaning]]) =>
    product.why[kind].length > 0 &&
    h("li", { class: kind, title: meaning },
      h("span", { role: "img", "aria-label": meaning }, `${mark} `), product.why[kind].join(", "))));

/** The chat has the answer in full. Its card shows the verdict, and the listing's words that it rests on. */
const answered = ({ verdict, source }) =>
  (source || VERDICTS[verdict]) &&
  h("p", { class: `answer ${verdict}` }, h("b", {}, VERDICTS[verdict]), source && h("q", {}, source));

function pick(id) {
  if (!picked.delete(id)) picked.add(id);
  draw();
  $("picked").scrollIntoView({ block: "nearest" });
}

function card(product, index) {
  const { id, title, brand, kind, options = {}, shops = [] } = product;
  const inCart = reply.cart?.lines.some((line) => line.product === id);
  const answers = reply.answers?.filter((answer) => answer.product === id) ?? [];
  const label = (verb) => ({ "aria-label": `${verb} ${title}` });
  return h("li", { class: answers.length ? "card discussed" : "card" },
    picture(product),
    h("div", { class: "about" },
      h("p", { class: "maker" }, h("b", { class: "place" }, index + 1), h("span", {}, [brand, kind].filter(Boolean).join(" · "))),
      h("h3", { title }, linked(product, title)),
      h("p", { class: "variant" }, Object.entries(options).map(([name, value]) => `${name}: ${value}`).join(" · ")),
      price(product),
      shops.length > 0 && h("p", { class: "quiet" }, shops.join(", ")),
      why(product),
      !reply.comparison && answers.map(answered),
      inCart && h("p", { class: "in-cart" }, "In your cart")),
    h("div", { class: "actions" },
      h("button", { ...sends(ask(product), `ask ${id}`), ...label("Ask about"), "data-invites": "" }, "Ask"),
      h("button", {
        ...label("Compare"),
        "data-key": `pick ${id}`,
        "aria-pressed": String(picked.has(id)),
        disabled: picked.size === MOST_COMPARED && !picked.has(id),
        click: () => pick(id),
      }, "Compare"),
      h("button", { ...sends(add(product), `add ${id}`), ...label("Add"), class: "primary" }, "Add")));
}

function pickedBar() {
  const clear = () => {
    picked.clear();
    draw();
  };
  return [
    picked.size < 2
      ? h("span", {}, "Pick another to compare")
      : h("button", { ...sends(compare([...picked].map((id) => known.get(id)))), class: "primary" }, `Compare these ${picked.size}`),
    h("button", { class: "plain", click: clear }, "Clear"),
  ];
}

function table({ products, titles, rows }) {
  const columns = products.map((id, i) => ({ ...known.get(id), id, title: titles[i] }));
  const hide = () => {
    comparison = null;
    draw();
  };
  return [
    h("div", { class: "heading" }, h("h2", {}, "Where they differ"), h("button", { class: "plain", click: hide }, "Hide")),
    h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Comparison" },
      h("table", {},
        h("thead", {}, h("tr", {}, h("td"), columns.map((product) => h("th", { scope: "col" }, picture(product), linked(product, product.title))))),
        h("tbody", {},
          rows.map(({ name, values }) =>
            h("tr", {}, h("th", { scope: "row" }, name), values.map((value) => h("td", { class: value == null && "quiet" }, value ?? "Not stated")))),
          h("tr", {}, h("td"), columns.map((product) =>
            h("td", {}, h("button", { ...sends(add(product), `take ${product.id}`), "aria-label": `Add ${product.title}` }, "Add"))))))),
  ];
}

function fitting({ fitting, products }) {
  if (fitting == null || !products.length) return null;
  return fitting ? `${counted(fitting, "product")} ${fitting === 1 ? "fits" : "fit"}` : "Nothing fits exactly. These come closest.";
}

function draw() {
  fill($("comparison"), comparison && table(comparison));
  fill($("fitting"), fitting(reply));
  fill($("products"), reply.products.map(card));
  fill($("picked"), picked.size > 0 && pickedBar());
}

/** A comparison stays, and so does the place scrolled to, until other products are shown. */
export function drawShelf(replies) {
  const page = ({ products }) => JSON.stringify(products.map(({ id }) => id));
  for (const next of replies) {
    const products = next.products.map((product) => ({ ...product, title: product.title || product.id }));
    if (page(next) !== page(reply) || next.comparison) {
      comparison = next.comparison;
      for (const scroller of [$("shelf"), $("products")]) scroller.scrollTo(0, 0);
    }
    if (next.comparison || !products.length) picked.clear();
    for (const product of products) known.set(product.id, product);
    reply = { ...next, products };
  }
  draw();
}
