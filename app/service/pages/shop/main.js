// Joins the conversation to the parts of the page.

import { $, call, fill, sentence } from "../common.js";
import { cartIsEmpty, drawCart, handOver } from "./cart.js";
import { Conversation } from "./conversation.js";
import { drawPanel } from "./machines.js";
import { embedded, hearHost, kept, label, tellHost } from "./place.js";
import { drawShelf } from "./shelf.js";
import { addTurns, drawOptions, drawWaiting, showLatest, tell } from "./talk.js";
import { drawWishes } from "./wishes.js";

const draft = kept("sessionStorage", "shopwalker:draft");
const hasKeyboard = matchMedia("(pointer: fine)").matches; // focusing the box would raise a phone's
let machines = null;
let rows = [];

function setText(text) {
  $("text").value = text;
  draft.write({ text });
}

/** The cart is a modal dialog, which would hide what the chat has to say. */
function announce(text, button) {
  $("cart").close();
  tell(text, button);
}

const view = {
  cleared() {
    fill($("log"));
    drawOptions(null);
    drawShelf([{ products: [] }]);
    drawCart();
    view.grown({ turns: [], needs: [], facts: [], rows: [] });
  },
  grown(transcript) {
    const replies = transcript.turns.map(({ reply }) => reply);
    rows = transcript.rows;
    if (machines) drawPanel(machines, rows);
    drawWishes(transcript);
    if (!replies.length) return;
    addTurns(transcript);
    drawOptions(replies.at(-1).question);
    drawShelf(replies);
    drawCart(replies.at(-1).cart);
    showLatest();
    if (!$("cart").open && document.activeElement === document.body && document.hasFocus()) {
      $(hasKeyboard ? "text" : "talk").focus({ preventScroll: true }); // the button that was pressed has gone
    }
  },
  answered: (reply) => reply.checkout && handOver(),
  waiting(requests) {
    document.body.classList.toggle("busy", requests.length > 0);
    drawWaiting(requests);
  },
  delayed(error) {
    const was = document.body.classList.contains("delayed");
    document.body.classList.toggle("delayed", Boolean(error));
    const again = { label: "Try again", click: () => conversation.sync() };
    if (error) announce(`${sentence(error.message)} ${conversation.busy ? "Your messages are kept, and will be sent." : ""}`, again);
    else if (was) tell(null);
  },
  refused(reason, requests) {
    const typed = requests.filter(({ text, acts }) => text && !acts).map(({ text }) => text);
    setText([...typed, $("text").value].filter(Boolean).join(". "));
    announce(requests.length ? `Not sent: ${reason}.` : sentence(reason));
  },
};

const conversation = new Conversation(view);

function send(request) {
  if (!conversation.busy) tell(null);
  conversation.send(request);
}

// While a request is under way, every button is about a page that is soon to change.
addEventListener("press", (event) => {
  if (conversation.busy) return event.preventDefault();
  if ("invites" in event.target.dataset && hasKeyboard) $("text").focus();
  send(event.detail);
});
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  if (text) send({ text });
  setText("");
});
$("text").addEventListener("input", () => draft.write({ text: $("text").value }));
$("again").addEventListener("click", () => {
  const click = () => {
    tell(null);
    conversation.startAgain();
    if (hasKeyboard) $("text").focus();
  };
  if (cartIsEmpty()) click();
  else tell("Starting over empties your cart.", { label: "Empty it and start over", click });
});

function showPanel(shown) {
  $("panel").hidden = !shown;
  $("toggle").ariaExpanded = shown;
}

$("text").value = draft.read().text ?? "";
conversation.sync();
if (embedded) {
  document.body.classList.add("embedded");
  if (label) fill(document.querySelector("h1"), label);
  $("toggle").remove();
  $("panel").remove();
  addEventListener("keydown", ({ key }) => key === "Escape" && !$("cart").open && tellHost("close"));
  hearHost("focus", (where) => $(where === "top" ? "again" : hasKeyboard ? "text" : "talk").focus());
  tellHost("ready");
} else {
  $("toggle").addEventListener("click", () => showPanel($("panel").hidden));
  showPanel(matchMedia("(min-width: 1280px)").matches);
  if (hasKeyboard) $("text").focus();
  call("machines").then((tables) => drawPanel((machines = tables), rows), view.delayed);
}
