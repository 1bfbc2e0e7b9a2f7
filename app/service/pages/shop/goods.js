// How a price, a picture and a product's name are drawn, wherever they stand.

import { h } from "../common.js";
import { embedded } from "./place.js";

/** As in the chat, a price with no currency is in dollars. */
export function money(amount, currency) {
  const known = /^[A-Z]{3}$/.test(currency ?? "USD");
  const style = known ? { style: "currency", currency: currency ?? "USD" } : { minimumFractionDigits: 2 };
  return amount.toLocaleString("en", { ...style, trailingZeroDisplay: "stripIfInteger" }) + (known ? "" : ` ${currency}`);
}

export const picture = ({ image }) =>
  h("figure", {}, /^(https?:|data:image\/)/i.test(image) &&
    h("img", { src: image, alt: "", error: (event) => event.target.remove() }));

export const hasPage = ({ url }) => /^https?:/i.test(url);

export const linked = (product, text) =>
  hasPage(product) ? h("a", { href: product.url, target: embedded ? "_top" : "_blank" }, text) : text;
