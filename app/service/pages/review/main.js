// Signs in, fetches every conversation's line, and draws whatever the address chooses.

import { $, call, fill, sentence } from "../common.js";
import { chosen, link } from "./address.js";
import { filtered, offerFilters, showFilters } from "./filters.js";
import { drawList } from "./list.js";
import { drawOverview } from "./overview.js";
import { closeSession, showSession } from "./session.js";

let overview = null;

const ask = (path) => call(path, { headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` } });

function tell(error) {
  $("notice").hidden = !error;
  fill($("notice"), error && sentence(error.message));
}

function draw() {
  if (!overview) return;
  const { session } = chosen();
  const lines = filtered(overview.sessions);
  $("home").hidden = !location.hash;
  $("main").classList.toggle("open", Boolean(session));
  showFilters();
  drawList(lines, overview.sessions.length, overview.next != null);
  if (session) return showSession(session, overview.sessions, lines, ask);
  closeSession();
  fill($("view"), drawOverview(overview, lines));
}

async function load() {
  const lines = new Map(); // by key, as a conversation that goes on meanwhile moves the others along
  try {
    for (let offset = 0; offset != null; offset = overview.next) {
      const batch = await ask(`sessions?offset=${offset}`);
      for (const line of batch.sessions) lines.set(line.key, line);
      overview = { ...batch, sessions: [...lines.values()] };
      tell(null);
      [$("login").hidden, $("main").hidden] = [true, false];
      offerFilters(overview.kind, overview.sessions);
      draw();
    }
  } catch (error) {
    if (error.status !== 401) return tell(error);
    $("login").hidden = false;
    $("token").focus();
    tell(sessionStorage.getItem("token") && new Error("that is not the operator's token"));
    sessionStorage.removeItem("token");
  }
}

$("login").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("token").value);
  load();
});
addEventListener("hashchange", draw);

if (chosen().token) {
  sessionStorage.setItem("token", chosen().token);
  history.replaceState(null, "", link({ token: null }));
}
load();
