// The page's half of a conversation. Requests wait in an outbox, which outlasts a reload, until the service has them.

import { call } from "../common.js";
import { given, kept } from "./place.js";

const PAUSES = [3, 5, 10, 30]; // seconds before each further attempt
const everyTab = kept("localStorage", "shopwalker");
const thisTab = kept("sessionStorage", "shopwalker:outbox");

const passing = ({ status }) => !status || status === 429 || status >= 500;

/** Its `view` hears of `cleared()`, `grown(transcript)`, `answered(reply)`, `waiting(requests)`,
 *  `delayed(error or null)` and `refused(reason, requests)`. */
export class Conversation {
  #view;
  #id = this.#sharedId;
  #seen = 0; // turns that the view has
  #outbox = thisTab.read().outbox ?? [];
  #work = Promise.resolve();
  #startingAgain = false;
  #failures = 0;
  #timer;

  constructor(view) {
    this.#view = view;
    view.waiting(this.#requests);
    addEventListener("storage", ({ key }) => key === "shopwalker" && this.#follow());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#follow());
    addEventListener("online", () => this.sync());
  }

  get busy() {
    return this.#outbox.length > 0;
  }

  /** A request is `{text}`, `{removed}`, or `{acts, text}`. */
  send(request) {
    this.#keep([...this.#outbox, { request, key: crypto.getRandomValues(new Uint32Array(4)).join("-") }]);
    this.sync();
  }

  startAgain() {
    this.#keep([]);
    this.#startingAgain = true; // what is sent from now on waits for the new conversation
    this.#next(() => {
      this.#startingAgain = false;
      this.#share(null);
    });
  }

  /** Bring the view up to date, and empty the outbox in order. */
  sync() {
    this.#next(async () => {
      clearTimeout(this.#timer);
      try {
        if (this.#id && !(this.busy && this.#seen)) this.#show(await this.#news());
        while (this.busy && !this.#startingAgain) await this.#deliver(this.#outbox[0]);
        this.#failures = 0;
      } catch (error) {
        if (!passing(error)) return this.#giveUp(error);
        this.#timer = setTimeout(() => this.sync(), 1000 * (PAUSES[this.#failures++] ?? PAUSES.at(-1)));
        this.#view.delayed(error);
      }
    });
  }

  async #deliver(item) {
    if (!this.#id) this.#share((await call("sessions", { body: {} })).id);
    // "The first one" is about the page that this tab showed. The service refuses it if there is a later one.
    item.after ??= this.#seen;
    this.#keep(this.#outbox);
    const { request, key, after } = item;
    const route = request.removed ? "removals" : request.acts ? "acts" : "messages";
    const headers = { "Idempotency-Key": key };
    const reply = await call(this.#path(`${route}?after=${after}`), { body: request.removed ?? request, headers });
    const news = await this.#news();
    this.#keep(this.#outbox.filter((other) => other !== item));
    this.#show(news);
    this.#share(this.#id);
    this.#view.answered(reply);
  }

  /** What was queued behind a refused request was meant to follow it, so it is handed back as well. */
  async #giveUp(error) {
    const [unsent, shown] = [this.#requests, this.#seen];
    let reason = error.status === 412 ? "this conversation went on in another tab, and is now up to date here" : error.message;
    this.#keep([]);
    try {
      if (this.#id) this.#show(await this.#news());
    } catch (second) {
      if (!passing(second)) {
        this.#share(null);
        reason = "that conversation has expired, so your next message starts a new one";
      }
    }
    this.#view.delayed(null);
    if (unsent.length || shown) this.#view.refused(reason, unsent);
  }

  /** Another tab has spoken, or started over. */
  #follow() {
    this.#next(() => this.busy || this.#switchTo(this.#sharedId));
    this.sync();
  }

  #share(id) {
    this.#switchTo(id);
    everyTab.write({ id, turns: this.#seen }); // a change is what wakes the other tabs
  }

  #switchTo(id) {
    if (id === this.#id) return;
    [this.#id, this.#seen] = [id, 0];
    this.#view.cleared();
  }

  #show(transcript) {
    this.#seen += transcript.turns.length;
    this.#view.delayed(null);
    this.#view.grown(transcript);
  }

  #keep(outbox) {
    this.#outbox = outbox;
    thisTab.write({ outbox });
    this.#view.waiting(this.#requests);
  }

  #news() {
    return call(this.#path(`transcript?after=${this.#seen}`));
  }

  #next(job) {
    this.#work = this.#work.then(job).catch(reportError);
  }

  #path(rest) {
    return `sessions/${encodeURIComponent(this.#id)}/${rest}`;
  }

  get #sharedId() {
    const { id = given } = everyTab.read();
    return id;
  }

  get #requests() {
    return this.#outbox.map(({ request }) => request);
  }
}
