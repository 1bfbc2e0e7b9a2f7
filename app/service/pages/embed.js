// <script src="https://chat.shop.example/embed.js" defer></script> puts the shop page on another site.
// Optional attributes: data-label, the button's words; data-session, a conversation started for a known shopper.
(() => {
  const script = document.currentScript;
  const { label = "Help me choose", session } = script.dataset;
  const page = new URL("./?embedded", script.src);
  if (session) page.hash = new URLSearchParams({ session });

  // The shadow root keeps the site's styles out, and styles set by script pass a strict security policy.
  const host = document.createElement("div");
  const button = Object.assign(document.createElement("button"), { textContent: label });
  const frame = Object.assign(document.createElement("iframe"), { title: label, hidden: true });
  const style = new CSSStyleSheet();
  style.replaceSync(`
    button, iframe { position: fixed; right: 16px; bottom: 16px; z-index: 2147483000; border: 0;
      box-shadow: 0 6px 28px #0004; }
    button { padding: 13px 20px; border-radius: 99px; background: #1f5c4d; color: #fff; cursor: pointer;
      font: 600 15px system-ui, sans-serif; }
    iframe { width: 420px; height: min(740px, 100dvh - 32px); border-radius: 16px; background: #fff; }
    @media (max-width: 520px) { iframe { inset: 0; width: 100%; height: 100dvh; border-radius: 0; } }`);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [style];
  root.append(button, frame);

  function show(open) {
    if (open) frame.src ||= page;
    [frame.hidden, button.hidden] = [!open, open];
    try {
      sessionStorage.setItem("shopwalker:open", open);
    } catch {}
  }

  button.addEventListener("click", () => {
    const focus = () => frame.contentWindow.postMessage("shopwalker:focus", page.origin);
    if (frame.src) focus();
    else frame.addEventListener("load", focus, { once: true });
    show(true);
    frame.focus();
  });
  addEventListener("message", (event) => {
    if (event.source !== frame.contentWindow || event.data !== "shopwalker:close") return;
    show(false);
    button.focus();
  });

  function mount() {
    document.body.append(host);
    // On a phone the open frame would cover the product page that the shopper just went to.
    try {
      if (sessionStorage.getItem("shopwalker:open") === "true" && innerWidth > 520) show(true);
    } catch {}
  }
  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})();
