// <script src="https://chat.shop.example/embed.js" defer></script> puts the shop page on another site.
// Optional attributes: data-label, the button's words and the widget's title; data-session, a conversation started for a known shopper;
// data-cart, "shopify" or "woocommerce", to fill that shop's cart; data-cart-url, the cart's page.
(() => {
  const script = document.currentScript;
  const { label = "Help me choose", session, cart: platform, cartUrl } = script.dataset;
  const page = new URL("./?embedded", script.src);
  page.hash = new URLSearchParams({ label, ...(session && { session }) });
  const PLATFORMS = ["shopify", "woocommerce"];
  if (platform && !PLATFORMS.includes(platform)) console.error(`Shopwalker: data-cart is ${PLATFORMS.join(" or ")}, not "${platform}"`);
  const PATIENCE = 10_000; // milliseconds for the frame to load
  const SMALL = "(max-width: 520px), (max-height: 520px)";
  const small = matchMedia(SMALL);

  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  // Close belongs to this page, so that it works whatever becomes of the frame.
  const opener = make("button", { id: "open", onclick: () => show(true) }, label);
  const closer = make("button", { id: "close", ariaLabel: "Close", onclick: hide }, "×");
  const status = make("p", { role: "status" });
  const retry = make("button", { id: "retry", hidden: true, onclick: load }, "Try again");
  const frame = make("iframe", { title: label, hidden: true });
  // Tab goes round within the open widget.
  const first = make("span", { tabIndex: 0, onfocus: () => closer.focus() });
  const last = make("span", { tabIndex: 0, onfocus: () => (frame.hidden ? (retry.hidden ? closer : retry).focus() : enter("top")) });
  const dialog = make("dialog", { ariaLabel: label }, first, frame, status, retry, closer, last);

  // The shadow root keeps the site's styles out, and styles set by script pass a strict security policy.
  const style = new CSSStyleSheet();
  style.replaceSync(`
    :host { all: initial; }
    [hidden] { display: none !important; }
    button { border: 0; border-radius: 99px; cursor: pointer; font: 600 15px system-ui, sans-serif; }
    #open, #retry { padding: 13px 20px; background: #1f5c4d; color: #fff; }
    #open, dialog { position: fixed; inset: auto 16px 16px auto; z-index: 2147483000; box-shadow: 0 6px 28px #0004; }
    dialog { width: 420px; height: min(740px, 100dvh - 32px); max-width: none; max-height: none; margin: 0; padding: 0;
      border: 0; border-radius: 16px; overflow: hidden; color-scheme: light dark; font: 15px system-ui, sans-serif; }
    dialog[open] { display: flex; flex-direction: column; align-items: center; justify-content: center; }
    iframe { position: absolute; width: 100%; height: 100%; border: 0; }
    #close { position: absolute; top: 6px; right: 6px; width: 42px; height: 42px; background: none; font-size: 24px; font-weight: 400; }
    #close:hover { background: #8883; }
    @media ${SMALL} { dialog { inset: 0; width: 100%; height: 100dvh; border-radius: 0; } }
    @media (max-height: 592px) { #close { top: 0; } }`);
  const host = make("div");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [style];
  root.append(opener, dialog);

  const tell = (type, detail) => frame.contentWindow.postMessage({ shopwalker: type, detail }, page.origin);
  let deadline;

  // A frame reports no failure, so it counts as loaded only once its page says so.
  function load() {
    [status.textContent, status.hidden, retry.hidden] = ["Loading…", false, true];
    if (root.activeElement === retry) closer.focus();
    frame.onload = () => frame.hidden && failIn(1000);
    frame.src = page;
    dialog.insertBefore(frame, status); // this loads it afresh, even at an address with a fragment
    failIn(PATIENCE);
  }

  function failIn(milliseconds) {
    clearTimeout(deadline);
    deadline = setTimeout(() => ([status.textContent, retry.hidden] = ["The assistant could not be loaded.", false]), milliseconds);
  }

  function ready() {
    clearTimeout(deadline);
    [frame.hidden, status.hidden, retry.hidden] = [false, true, true];
    if (dialog.matches(":focus-within")) enter();
  }

  function enter(where) {
    frame.focus();
    tell("focus", where);
  }

  function remember(open) {
    opener.hidden = open;
    try {
      sessionStorage.setItem("shopwalker:open", open);
    } catch {}
  }

  /** Where it covers the page, it is modal. Opened again after a page load, it leaves the focus alone. */
  function show(asked) {
    remember(true);
    if (!asked) dialog.open = true;
    else if (small.matches) dialog.showModal();
    else dialog.show();
    if (frame.hidden) load();
    else if (asked) enter();
  }

  function hide() {
    dialog.close();
    remember(false);
    opener.focus();
  }

  /** A listener that takes the cart itself says so with preventDefault(). */
  async function handOver(cart) {
    const event = new CustomEvent("shopwalker:cart", { detail: cart, bubbles: true, cancelable: true });
    if (!document.dispatchEvent(event)) {
      tell("cart taken");
      return hide();
    }
    if (!PLATFORMS.includes(platform)) return tell("cart left");
    try {
      const { fillCart } = await import(new URL("pages/carts/fill.js", script.src));
      const { problems, url } = await fillCart(platform, cart.lines, cartUrl);
      if (problems.length) return tell("cart failed", { problems, url });
      tell("cart taken");
      hide();
      location.assign(url);
    } catch (error) {
      console.error("Shopwalker could not fill the shop's cart:", error);
      tell("cart left");
    }
  }

  dialog.addEventListener("keydown", (event) => event.key === "Escape" && hide());
  dialog.addEventListener("close", () => dialog.open || remember(false));
  small.addEventListener("change", () => {
    if (!dialog.open) return;
    dialog.close();
    show(true);
  });
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== page.origin) return;
    ({ ready, close: hide, cart: handOver })[data.shopwalker]?.(data.detail);
  });

  function mount() {
    document.body.append(host);
    // On a phone the open frame would cover the product page that the shopper just went to.
    try {
      if (sessionStorage.getItem("shopwalker:open") === "true" && !small.matches) show(false);
    } catch {}
  }
  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})();
