// Shopify's Ajax API: https://shopify.dev/docs/api/ajax. An export has no variant ids; the product's JSON has.

import { GONE, request, same, total } from "./request.js";

/** In a translated shop the options have other names, and the SKU decides. */
function variantOf({ variants }, line, link) {
  const values = Object.values(line.options);
  const tests = [
    (variant) => String(variant.id) === link?.searchParams.get("variant"),
    (variant) => variant.options.length === values.length && values.every((value, i) => same(value, variant.options[i])),
    (variant) => line.sku && variant.sku === line.sku,
    () => !values.length,
  ];
  return tests.map((test) => variants.filter(test)).find((found) => found.length === 1)?.[0];
}

export async function openShopify() {
  const root = window.Shopify.routes.root; // holds the shopper's locale, and ends in a slash
  const { data: cart } = await request(`${root}cart.js`);
  return {
    cartUrl: `${root}cart`,
    async find(line) {
      // An export's product id is the handle. A Google feed has other ids, and the handle in its links.
      const link = line.url ? new URL(line.url) : null;
      const handle = link?.pathname.match(/\/products\/([^/]+)/)?.[1] ?? encodeURIComponent(line.product);
      const variant = variantOf((await request(`${root}products/${handle}.js`)).data, line, link);
      if (!variant) throw new Error(GONE);
      return {
        held: total(cart.items.filter((item) => item.variant_id === variant.id)),
        add: (quantity) => request(`${root}cart/add.js`, { items: [{ id: variant.id, quantity }] }),
      };
    },
  };
}
