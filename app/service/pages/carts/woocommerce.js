// WooCommerce's Store API: https://developer.woocommerce.com/docs/apis/store-api/

import { GONE, request, same, total } from "./request.js";

/** A global attribute goes by its taxonomy and its term's slug, a product's own by their names. */
function variationOf(product, options) {
  return Object.entries(options).map(([name, value]) => {
    const attribute = product.attributes.find((each) => same(each.name, name));
    const term = attribute?.terms.find((each) => same(each.name, value));
    if (!term) throw new Error(GONE);
    return attribute.taxonomy ? { attribute: attribute.taxonomy, value: term.slug } : { attribute: attribute.name, value: term.name };
  });
}

export async function openWooCommerce() {
  // WordPress names its API's root in every page: /wp-json/, or ?rest_route=/ without pretty permalinks.
  const root = `${document.querySelector('link[rel="https://api.w.org/"]')?.href ?? "/wp-json/"}wc/store/v1/`;
  const { data: cart, headers } = await request(`${root}cart`);
  return {
    cartUrl: window.wc_add_to_cart_params?.cart_url ?? "/cart/",
    async find(line) {
      // The export's ID, which the link holds too when the ids of several catalogs have prefixes.
      const id = line.url?.match(/[?&]p=(\d+)/)?.[1] ?? line.product;
      if (!/^\d+$/.test(id)) throw new Error("This has to be added on its own page.");
      const { data: product } = await request(`${root}products/${id}`);
      const variation = variationOf(product, line.options);
      const ids = [product.id, ...product.variations.map((each) => each.id)];
      const matches = (item) =>
        ids.includes(item.id) &&
        Object.entries(line.options).every(([name, value]) => item.variation.some((each) => same(each.attribute, name) && same(each.value, value)));
      return {
        held: total(cart.items.filter(matches)),
        add: (quantity) => request(`${root}cart/add-item`, { id: product.id, quantity, variation }, { Nonce: headers.get("Nonce") }),
      };
    },
  };
}
