// The chat: what was said, what is still being sent, and the answers on offer.

import { $, fill, h } from "../common.js";
import { answer, sends } from "./buttons.js";

const asked = (request, said = request.text ?? "Removing…") =>
  h("li", { class: request.removed ? "removal" : "bubble shopper" }, said);

export function addTurns({ turns, said }) {
  for (const [i, { request, reply }] of turns.entries()) {
    $("log").append(asked(request, said[i]), h("li", { class: "bubble shop" }, reply.message));
  }
}

export const drawOptions = (question) =>
  fill($("answers"), question?.options.map((option) => h("button", sends(answer(option)), option)));

export function drawWaiting(requests) {
  fill($("outbox"), requests.map((request) => asked(request)));
  if (requests.length) $("outbox").scrollIntoView({ block: "nearest" });
}

/** On a phone the products follow the chat, so it is the latest exchange that goes to the top. */
export function showLatest() {
  $("talk").scrollTo(0, $("talk").scrollHeight);
  const latest = [...$("log").querySelectorAll(".shopper, .removal")].at(-1);
  if (!latest) return;
  for (const scroller of [$("talk"), $("flow")]) {
    scroller.scrollBy(0, latest.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 10);
  }
}

export function tell(text, button) {
  $("notice").hidden = !text;
  fill($("notice"), h("span", {}, text), button && h("button", { click: button.click }, button.label));
}
