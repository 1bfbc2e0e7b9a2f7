// What the platforms have in common.

export const GONE = "The shop no longer has this.";

/** Both platforms put HTML entities in their text. Parsed into a document of its own, nothing in it runs. */
export const plain = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;

const normal = (text) => plain(text).replace(/\s+/g, " ").trim().toLowerCase();
export const same = (one, other) => normal(one) === normal(other);

export const total = (items) => items.reduce((sum, item) => sum + item.quantity, 0);

/** The JSON and the headers of a GET, or with a `body`, of a POST. A refusal is thrown in the shop's own words. */
export async function request(url, body, headers) {
  const post = body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } };
  const response = await fetch(url, { ...post, cache: "no-store", signal: AbortSignal.timeout(20_000) }).catch(() => {
    throw new Error("The shop did not answer.");
  });
  if (response.ok) return { data: await response.json(), headers: response.headers };
  if (response.status === 404) throw new Error(GONE);
  const { description, message } = await response.json().catch(() => ({}));
  throw new Error(plain(description ?? message ?? `The shop answered ${response.status}.`));
}
