import { $, call, fill, h, rowList, sentence } from "./common.js";
import { drawMachine } from "./machines.js";

const embedded = new URLSearchParams(location.search).has("embedded");
// A conversation that the shop's own server started, for a shopper whom it knows.
const given = new URLSearchParams(location.hash.slice(1)).get("session");
const EMPTY = { turns: [], facts: [], rows: [], phase: "opening" };
const MARKS = { meets: "✓ ", misses: "✗ ", unconfirmed: "? " };
const MEANINGS = { meets: "Meets", misses: "Misses", unconfirmed: "Not confirmed" };

let id = given;
let drawn = 0; // turns in the log
let currency = null;
let machines = {};
let work = Promise.resolve();

// Storage may be forbidden in a frame. The conversation then lasts as long as the page.
try {
  const saved = JSON.parse(localStorage.getItem("shopwalker"));
  if (saved.given === given) id = saved.id;
} catch {}

function remember(session) {
  id = session;
  try {
    localStorage.setItem("shopwalker", JSON.stringify({ id, given }));
  } catch {}
}

/** One thing at a time, so that a fast typist's messages keep their order. */
const enqueue = (job) => (work = work.then(job).catch((error) => tell(sentence(error.message))));
const path = (rest) => `sessions/${encodeURIComponent(id)}/${rest}`;

function money(amount, code, minimumFractionDigits) {
  const style = /^[A-Z]{3}$/.test(code) ? { style: "currency", currency: code } : {};
  const digits = style.style ? minimumFractionDigits : (minimumFractionDigits ?? 2);
  return amount.toLocaleString(undefined, { ...style, minimumFractionDigits: digits });
}

function valueOf({ attribute, value }) {
  if (attribute !== "budget") return value;
  const [low, high] = value.split("..").map((end) => end && money(Number(end), currency, end % 1 ? 2 : 0));
  return low && high ? `${low} to ${high}` : low ? `from ${low}` : `up to ${high}`;
}

function chip(fact) {
  const value = `${fact.status === "excluded" ? "no " : ""}${valueOf(fact)}${fact.status === "contradicted" ? "?" : ""}`;
  const kind = fact.source === "profile" ? "usually" : fact.attribute !== "text" && fact.attribute.replaceAll("_", " ");
  const click = () => {
    send({ removed: { attribute: fact.attribute, value: fact.value } });
    $("talk").focus(); // the chip is about to go, and the focus with it
  };
  return h("button", { class: `chip ${fact.status}`, "aria-label": `Remove ${value}`, click },
    kind && h("small", {}, kind), value);
}

function card(product, index) {
  const title = `${index + 1}. ${product.title || product.id}`;
  const link = /^https?:/i.test(product.url) && { href: product.url, target: embedded ? "_top" : "_blank" };
  return h("li", { class: "card" },
    h("figure", {}, /^(https?:|data:image\/)/i.test(product.image) &&
      h("img", { src: product.image, alt: "", error: (event) => event.target.remove() })),
    h("div", {},
      h("h3", { title: product.title }, link ? h("a", link, title) : title),
      product.price == null
        ? h("p", { class: "price quiet" }, "No price listed")
        : h("p", { class: "price" }, money(product.price, product.currency)),
      product.shops?.length > 0 && h("p", { class: "quiet" }, product.shops.join(", ")),
      h("ul", { class: "why" }, Object.entries(MARKS).map(([kind, mark]) =>
        product.why[kind].length > 0 &&
        h("li", { class: kind, title: MEANINGS[kind] },
          h("span", { role: "img", "aria-label": MEANINGS[kind] }, mark), product.why[kind].join(", "))))));
}

function answer(option) {
  const click = (event) => {
    send({ text: option });
    // A tap must not raise a phone's keyboard.
    $(event.pointerType === "touch" ? "talk" : "text").focus();
  };
  return h("button", { click }, option);
}

const said = ({ text, removed }) =>
  removed ? h("li", { class: "removal" }, `Removed “${valueOf(removed)}”`) : h("li", { class: "bubble shopper" }, text);

function draw({ turns, facts, rows, phase }) {
  for (const { request, reply } of turns) {
    currency = reply.products[0]?.currency ?? currency;
    $("log").append(said(request), h("li", { class: "bubble shop" }, reply.message));
  }
  drawn += turns.length;
  const reply = turns.at(-1)?.reply;
  fill($("answers"), reply?.question?.options.map(answer));
  fill($("products"), reply?.products.map(card));
  fill($("chips"), facts.map(chip));
  if (!embedded) {
    fill($("panel"),
      h("h2", {}, "Machines"),
      Object.entries(machines).map(([name, table]) => drawMachine(name, table, rows, name === "phase" && phase)),
      h("h2", {}, "Rows that just fired"),
      rows.length ? rowList(rows) : h("p", { class: "quiet" }, "None yet."));
  }
  $("products").scrollTo(0, 0);
  scrollDown();
}

const scrollDown = () => $("talk").scrollTo(0, $("talk").scrollHeight);

function tell(text, retry) {
  $("notice").hidden = !text;
  fill($("notice"), text, retry && h("button", { click: retry }, "Try again"));
  scrollDown();
}

function startAgain() {
  remember(null);
  drawn = 0;
  fill($("log"));
  tell("");
  draw(EMPTY);
}

// The last request whose fate is unknown. Sent again under its key, it is applied once.
let unanswered = {};

function send(request) {
  enqueue(async () => {
    const text = JSON.stringify(request);
    if (unanswered.text !== text) unanswered = { text, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    const pending = $("log").appendChild(said(request));
    $("log").ariaBusy = true;
    tell("");
    try {
      if (!id) remember((await call("sessions", { body: {} })).id);
      const headers = { "Idempotency-Key": unanswered.key };
      await call(path(request.removed ? "removals" : "messages"), { body: request.removed ?? request, headers });
      draw(await call(path(`transcript?after=${drawn}`)));
      unanswered = {};
    } catch (error) {
      failed(request, error);
    } finally {
      pending.remove();
      $("log").ariaBusy = false;
    }
  });
}

function failed(request, { status, message }) {
  if (status === 404 && request.removed) return; // a double click
  if (status === 404) startAgain();
  $("text").value ||= request.text ?? "";
  const retry = () => {
    if ($("text").value === request.text) $("text").value = "";
    send(request);
  };
  const passing = !status || status === 429 || status >= 500;
  if (status === 404) tell("That conversation has expired. Send your message to start a new one.");
  else tell(sentence(message), passing && retry);
}

async function resume() {
  try {
    if (!embedded) machines = await call("machines");
    draw(id ? await call(path("transcript")) : EMPTY);
  } catch (error) {
    if (error.status === 404 || error.status === 409) startAgain();
    else tell(sentence(error.message), () => location.reload());
  }
}

function showPanel(shown) {
  $("panel").hidden = !shown;
  $("toggle").ariaExpanded = shown;
}

$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  $("text").value = "";
  if (text) send({ text });
});
$("again").addEventListener("click", () => {
  enqueue(startAgain);
  $("text").focus();
});
if (embedded) {
  const close = () => parent.postMessage("shopwalker:close", "*");
  $("toggle").remove();
  $("panel").remove();
  $("close").hidden = false;
  $("close").addEventListener("click", close);
  addEventListener("keydown", (event) => event.key === "Escape" && close());
} else {
  $("toggle").addEventListener("click", () => showPanel($("panel").hidden));
  showPanel(matchMedia("(min-width: 1100px)").matches);
}
if (matchMedia("(pointer: fine)").matches) {
  if (embedded) addEventListener("message", (event) => event.data === "shopwalker:focus" && $("text").focus());
  else $("text").focus();
}
enqueue(resume);
