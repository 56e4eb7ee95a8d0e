// A table that sorts by any column. The order is kept in the URL fragment.
import { html } from "./dom.js";
import { asAmount } from "./formats.js";
import { adjust, currentRoute } from "./route.js";

const compareNames = new Intl.Collator("en", { numeric: true }).compare;

function inOrder(rows, column, descending, group) {
  const compare = (a, b) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === "string" ? compareNames(a, b) : a - b) * (descending ? -1 : 1);
  };
  return [...rows].sort((a, b) => group(a) - group(b) || compare(column.value(a), column.value(b)));
}

function header(column, order) {
  const { key, title, hint, kind, value } = column;
  const state = order === key ? "ascending" : order === `-${key}` ? "descending" : null;
  const next = { ascending: `-${key}`, descending: key }[state] ?? (column.highFirst ? `-${key}` : key);
  const words = [html("span", null, title), hint && html("small", null, hint)];
  if (!value) return html("th", { scope: "col", class: kind }, words);
  return html(
    "th",
    { scope: "col", class: kind, "aria-sort": state, onclick: () => adjust({ sort: next }) },
    html("button", { id: `sort-${key}`, type: "button" }, words),
  );
}

/**
 * A column is { key, title, hint, kind, highFirst, value(row), cell(row) }, and sorts if it has `value`.
 * Rows of a higher `group` stay below the others in any order. `limit` rows show until more are asked for.
 */
export function drawTable({ name, columns, rows, order, group = () => 0, attributes, limit = 200 }) {
  const find = (sort) => columns.find((column) => column.value && column.key === sort?.replace(/^-/, ""));
  const route = currentRoute();
  const sort = find(route.sort) ? route.sort : order;
  const ordered = find(sort) ? inOrder(rows, find(sort), sort.startsWith("-"), group) : rows;
  const showing = Math.max(limit, Number(route.rows) || 0);
  const line = (row) =>
    html(
      "tr",
      attributes?.(row),
      columns.map(({ kind, cell }) => html("td", { class: kind }, cell(row))),
    );
  const table = html(
    "table",
    { "aria-label": name },
    html(
      "thead",
      null,
      html(
        "tr",
        null,
        columns.map((column) => header(column, sort)),
      ),
    ),
    html("tbody", null, ordered.slice(0, showing).map(line)),
  );
  const more = { id: "more", class: "button", type: "button", onclick: () => adjust({ rows: showing * 5 }) };
  return [
    html("div", { class: "scroller", role: "region", "aria-label": name, tabindex: 0 }, table),
    !rows.length && html("p", { class: "empty" }, "Nothing matches."),
    rows.length > showing &&
      html(
        "p",
        { class: "more" },
        `${asAmount(showing)} of ${asAmount(rows.length)} shown`,
        html("button", more, "Show more"),
      ),
  ];
}
