// Puts the assistant's lines into a shop's own cart. It runs on the shop's page, with the shopper's cookies.

import { openShopify } from "./shopify.js";
import { openWooCommerce } from "./woocommerce.js";

const PLATFORMS = { shopify: openShopify, woocommerce: openWooCommerce };

/** Only what the shop's cart lacks is added, so handing over twice doubles nothing. One bad line spares the rest. */
export async function fillCart(platform, lines, cartUrl) {
  const shop = await PLATFORMS[platform]();
  const problems = [];
  for (const line of lines) {
    try {
      const { held, add } = await shop.find(line);
      if (line.quantity > held) await add(line.quantity - held);
    } catch (error) {
      problems.push(`${line.title}${line.variant ? ` (${line.variant})` : ""}: ${error.message}`);
    }
  }
  return { problems, url: new URL(cartUrl ?? shop.cartUrl, location.href).href };
}
