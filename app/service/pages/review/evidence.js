// Why a turn showed and asked what it did. For a stored conversation these figures are worked out afresh.

import { h } from "../common.js";
import { box, nothing, table } from "./parts.js";

const LEGEND = {
  Score: "the sum of the columns after it; one point more is about 2.7 times as likely",
  prior: "popularity, from the number of ratings",
  text: "the shopper’s words found in the listing",
  budget: "how far the price is outside the budget",
  facets: "wishes that the listing meets or misses",
  options: "wishes that a variant meets",
  filters: "it is sold out, or breaks an exclusion or a firm wish",
  unconfirmed: "a firm wish that the listing does not bear out",
  seen: "it had been shown already",
  liked: "likeness to a product that the shopper liked",
  profile: "the shopper’s lasting preferences",
  quotes: "a line quoted from the listing",
  card: "fit with the benchmark shopper’s card",
  meaning: "closeness in meaning, by the vectors",
  reranked: "the reranking model’s opinion",
  rewritten: "the language model’s wording of the request",
  reordered: "the language model’s order",
};
const ORDERS = { cheapest: "lowest price", dearest: "highest price", rating: "rating" };
const fixed = (number, digits = 2) => (typeof number === "number" ? number.toFixed(digits) : "");
const ids = (turn) => JSON.stringify(turn?.products?.map(({ id }) => id));

function causeOfDifference(turn, previous) {
  const causes = [
    turn.same_catalog === false && "the rank is on today’s catalog, which may not be the one that the shopper saw",
    turn.order in ORDERS && `the shopper had the page sorted by ${ORDERS[turn.order]}`,
    ids(turn) === ids(previous) && "the page stayed as an earlier turn had made it",
  ];
  return causes.filter(Boolean).join(", and ") ||
    "a page is not in plain order of score: it is varied so that near-twins do not crowd it, and may hold products back";
}

function standing({ target_id: id, turns }, index, target) {
  const turn = turns[index];
  const place = turn.products.findIndex((product) => product.id === id) + 1;
  const rank = target?.rank;
  const differs = rank && (place ? rank !== place : rank <= turn.products.length);
  return h("p", { id: "standing" },
    "The target was ", place ? ["shown in place ", h("b", {}, place)] : "not shown", ".",
    rank && [" By score alone it ranks ", h("b", { id: "rank" }, rank), "."],
    differs && ` They differ because ${causeOfDifference(turn, turns[index - 1])}.`,
    !turn.counts && " Showing it does not count yet, as the shopper has still to change their mind.");
}

export function products(session, index, explain) {
  const shown = session.turns[index].products;
  const scored = new Map([...(explain?.products ?? []), explain?.target].filter(Boolean).map((each) => [each.id, each]));
  const rows = shown.map((product, i) => ({ ...scored.get(product.id), ...product, place: `${i + 1}.` }));
  if (explain?.target && !shown.some(({ id }) => id === explain.target.id)) rows.push({ ...explain.target, place: "Not shown:" });
  const terms = [...new Set(rows.flatMap(({ terms = {} }) => Object.keys(terms).filter((name) => terms[name])))];
  const columns = scored.size ? ["Score", ...terms] : [];
  return box("Products shown, and the evidence",
    session.target_id && standing(session, index, explain?.target),
    !shown.length && nothing("No product was shown."),
    rows.length > 0 && table(["Product", ...columns], rows.map((product) => ({
      kind: product.id === session.target_id && "target",
      cells: [
        [`${product.place} ${product.title || product.id}`, product.gone && h("span", { class: "tag" }, "gone from the catalog")],
        ...columns.map((name) => fixed(name === "Score" ? product.score : product.terms?.[name] || null)),
      ],
    }))),
    columns.length > 0 && [
      afresh(session.turns[index], "The products and their order are as stored. The figures"),
      h("dl", { class: "legend" }, columns.filter((name) => LEGEND[name]).map((name) => [h("dt", {}, name), h("dd", {}, LEGEND[name])])),
    ]);
}

const afresh = (turn, subject) =>
  "same_catalog" in turn &&
  h("p", { class: "afresh" }, `${subject} are worked out afresh, on today’s ${turn.same_catalog ? "settings and the same catalog" : "catalog and settings"}.`);

export function question(turn, explain) {
  const [asked, now] = [turn.question, explain?.question];
  if (!asked) return box("Why that question", nothing("Nothing was asked."));
  const same = now?.attribute === asked.attribute;
  const gains = same ? Object.entries(now.gains).sort(([, a], [, b]) => b - a) : [];
  return box("Why that question",
    h("p", {}, h("b", {}, asked.attribute), asked.text && `: “${asked.text}”`),
    same && h("p", {}, `Reason: ${now.why}.`),
    explain && !same && nothing(`Worked out afresh, ${now ? `it would ask about ${now.attribute}` : "no reason for it is found"}.`),
    gains.length > 0 && [
      h("div", { class: "gains" }, gains.map(([attribute, gain]) => [
        h("span", {}, attribute),
        h("progress", { value: Math.max(0, gain), max: gains[0][1] > 0 ? gains[0][1] : 1, "aria-label": attribute }),
        h("span", {}, fixed(gain, 3)),
      ])),
      nothing("Each bar is what asking about that attribute was expected to gain."),
    ],
    same && afresh(turn, "The reason and the gains"));
}
