// Both pages build their DOM here, from nodes and never from markup, so that text stays text.

export const $ = (id) => document.getElementById(id);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  fill(node, children);
  return node;
}

/** Replace a node's children. A control that is drawn again under the same `data-key` keeps the focus. */
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The service's answer. A refusal is thrown with its `status`; silence, with none. */
export async function call(path, { body, headers } = {}) {
  const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(path, {
    ...request,
    headers: { "Content-Type": "application/json", ...headers },
    signal: AbortSignal.timeout(30_000),
  }).catch(() => {
    throw new Error("the server did not answer");
  });
  if (response.ok) return response.json();
  const { detail = `the server answered ${response.status}` } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status });
}

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A row that fired for one instance after another, as for each product of a page, is listed once. */
export function rowList(rows) {
  const runs = [];
  for (const row of rows) {
    const subject = [row.attribute, row.value && `“${row.value}”`].filter(Boolean).join(" ");
    const last = runs.at(-1);
    if (last && ["machine", "state", "input"].every((part) => last[part] === row[part])) last.subjects.add(subject);
    else runs.push({ ...row, subjects: new Set([subject]) });
  }
  const named = ([...subjects]) => subjects.slice(0, 3).join(", ") + (subjects.length > 3 ? ` and ${subjects.length - 3} more` : "");
  return h("ol", { class: "rows" }, runs.map((row) =>
    h("li", { class: row.state === row.to && !row.emit.length && "idle" },
      h("b", {}, `${row.machine} ${named(row.subjects)}`),
      h("code", {}, `${row.state} + ${row.input} → ${row.to}`, row.emit.length > 0 && ` / ${row.emit.join(", ")}`),
      h("span", { class: "quiet" }, row.why))));
}
