// Where the page stands, by itself or in a shop's widget, and what the browser keeps for it.

export const embedded = new URLSearchParams(location.search).has("embedded");
const fragment = new URLSearchParams(location.hash.slice(1));
export const label = fragment.get("label");
// A conversation that the shop's own server started, for a shopper whom it knows.
export const given = fragment.get("session");

/** One value in `localStorage` or `sessionStorage`. A frame may be denied both; nothing then outlasts the page. */
export const kept = (storage, name) => ({
  read() {
    try {
      const saved = JSON.parse(window[storage].getItem(name));
      if (saved.given === given) return saved;
    } catch {}
    return {};
  },
  write(value) {
    try {
      window[storage].setItem(name, JSON.stringify({ ...value, given }));
    } catch {}
  },
});

// Only the allowed origins can frame this page, so whoever is its parent may hear this.
export const tellHost = (type, detail) => parent.postMessage({ shopwalker: type, detail }, "*");

export function hearHost(type, listener) {
  addEventListener("message", ({ source, data }) => source === parent && data?.shopwalker === type && listener(data.detail));
}
