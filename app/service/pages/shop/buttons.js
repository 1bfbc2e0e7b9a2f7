// What each button sends: acts, with the words that stand for them in the chat.

const request = (text, ...acts) => ({ text, acts });
const named = ({ title, variant }) => (variant ? `${title} (${variant})` : title);

export const ask = ({ id, title }) => request(`Tell me about ${title}`, { act: "Inquire", product: id });

export const compare = (products) =>
  request(`Compare ${new Intl.ListFormat("en-GB").format(products.map(({ title }) => title))}`,
    { act: "Compare", products: products.map(({ id }) => id) });

// No variant is named: the engine takes it from the shopper's wishes, or asks.
export const add = ({ id, title }) =>
  request(`Add ${title} to the cart`, { act: "Accept", product: id }, { act: "AddToCart", product: id });

export const setQuantity = (line, quantity) =>
  request(`Make it ${quantity} of ${named(line)}`, { act: "ChangeCart", product: line.product, variant: line.variant, quantity });

export const takeOut = (line) =>
  request(`Remove ${named(line)}`, { act: "RemoveFromCart", product: line.product, variant: line.variant });

export const checkOut = () => request("Check out", { act: "Remark", topic: "checkout" });
export const focusNeed = ({ number, name }) => request(`Go to ${name}`, { act: "FocusNeed", need: number });
export const dropNeed = ({ number, name }) => request(`Stop looking for ${name}`, { act: "DropNeed", need: number });
export const removeFact = ({ attribute, value }) => ({ removed: { attribute, value } });
export const answer = (text) => ({ text });

/** The attributes of a button that sends a request. The page hears it as a `press` event. */
export const sends = (request, key) => ({
  "data-sends": "",
  "data-key": key,
  click(event) {
    // The second half of a double click would land on whatever the first half's reply put there.
    if (event.detail < 2) event.currentTarget.dispatchEvent(new CustomEvent("press", { bubbles: true, detail: request }));
  },
});
