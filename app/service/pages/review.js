import { $, call, fill, h, sentence } from "./common.js";
import { histogram } from "./plots.js";
import { box, drawTurn, table } from "./turn.js";

const fixed = (digits) => (number) => number.toFixed(digits);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
// A column appears when the material has it.
const METRICS = {
  count: ["Sessions", String],
  score: ["Score", fixed(3)],
  interval: ["95% interval", (ends) => ends.map(fixed(3)).join(" to ")],
  hit_rate: ["Hit rate", percent],
  mrr: ["MRR", fixed(3)],
  mttc: ["Turns to hit", fixed(2)],
  chosen: ["Chose a product", percent],
  turns: ["Turns", fixed(1)],
};

let overview;
let open = null; // { line, session, turn }

const ask = (path) => call(path, { headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` } });

function tell(error) {
  $("notice").hidden = !error;
  fill($("notice"), error && sentence(error.message));
}

function chosenLines() {
  const words = $("search").value.toLowerCase();
  return overview.sessions.filter((line) =>
    (!$("scenario").value || line.scenario === $("scenario").value) &&
    (!$("misses").checked || line.miss) &&
    (!$("unclear").checked || line.unclear.length) &&
    [line.id, ...line.messages].some((text) => text.toLowerCase().includes(words)));
}

const firstTurn = (line) => ($("unclear").checked && line.unclear[0]) || 0;

function outcome({ miss, hit_turn, rank }) {
  if (miss) return h("span", { class: "bad" }, overview.kind === "conversations" ? "no choice" : "miss");
  return h("span", { class: "good" }, hit_turn ? `turn ${hit_turn}, rank ${rank}` : "passed");
}

function drawList() {
  const lines = chosenLines();
  fill($("count"), `${lines.length} of ${overview.sessions.length}`);
  fill($("sessions"), lines.map((line) =>
    h("li", {}, h("button", { click: (event) => openSession(line, event.currentTarget) },
      h("b", {}, line.id), outcome(line), h("span", { class: "quiet" }, line.messages[firstTurn(line)])))));
}

function markOpen(button) {
  $("sessions").querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", true);
  $("home").hidden = !button;
}

function drawOverview() {
  open = null;
  markOpen(null);
  if (!overview.sessions.length) return fill($("view"), h("p", { class: "quiet" }, "There is nothing to review yet."));
  const columns = Object.entries(METRICS).filter(([key]) => key in overview.metrics[0]);
  const lines = chosenLines();
  const plot = (title, key) => box(title, histogram(title, lines.map((line) => line[key])));
  fill($("view"),
    box("By scenario", table(
      ["Scenario", ...columns.map(([, [title]]) => title)],
      overview.metrics.map((row) => ({
        cells: [row.name, ...columns.map(([key, [, format]]) => (row[key] == null ? "" : format(row[key])))],
      })))),
    overview.kind !== "cases" && h("div", { class: "boxes" }, plot("Hit turn", "hit_turn"), plot("Rank at the hit", "rank")),
    overview.kind === "conversations" &&
      h("p", { class: "quiet" }, "A hit is the first showing of the product that the shopper went on to choose."));
}

async function openSession(line, button) {
  markOpen(button);
  try {
    const session = await ask(`sessions/${encodeURIComponent(line.key)}/review`);
    if (!button.hasAttribute("aria-current")) return; // another was chosen meanwhile
    open = { line, session };
    tell(null);
    step(firstTurn(line));
    $("view").scrollTo(0, 0);
  } catch (error) {
    tell(error);
  }
}

function step(turn) {
  const { line, session } = open;
  if (!session.turns[turn]) return;
  const stepping = document.activeElement.closest(".steps");
  open.turn = turn;
  const buttons = session.turns.map((_, i) =>
    h("button", {
      class: i === turn ? "primary" : line.unclear.includes(i) && "unclear",
      "aria-label": `Turn ${i + 1}`,
      "aria-current": i === turn && "step",
      click: () => step(i),
    }, i + 1));
  fill($("view"),
    h("p", {}, h("b", {}, line.id), ` · ${line.scenario} · `, outcome(line)),
    session.target && h("p", { class: "quiet" }, `Target: ${session.target}`),
    session.problems.map((problem) => h("p", { class: "notice" }, problem)),
    h("div", { class: "steps" }, buttons, h("span", { class: "quiet" }, "← → to step")),
    drawTurn(session, turn));
  if (stepping) buttons[turn].focus();
}

async function load() {
  try {
    overview = await ask("sessions");
  } catch (error) {
    $("login").hidden = error.status !== 401;
    $("token").focus();
    const refused = sessionStorage.getItem("token") && new Error("that is not the operator's token");
    sessionStorage.removeItem("token");
    return tell(error.status === 401 ? refused : error);
  }
  tell(null);
  [$("login").hidden, $("main").hidden] = [true, false];
  const scenarios = [...new Set(overview.sessions.map((line) => line.scenario))].sort();
  fill($("scenario"), h("option", { value: "" }, "All scenarios"), scenarios.map((name) => h("option", {}, name)));
  drawList();
  drawOverview();
}

$("login").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("token").value);
  load();
});
$("filters").addEventListener("submit", (event) => event.preventDefault());
$("filters").addEventListener("input", () => {
  drawList();
  drawOverview();
});
$("home").addEventListener("click", drawOverview);
addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (move && open && !event.altKey && !event.target.closest("form")) step(open.turn + move);
});

const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (token) {
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}
load();
