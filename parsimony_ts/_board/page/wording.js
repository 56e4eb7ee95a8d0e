// What a board says in words. The sentences are those of wording.json, chosen as wording.py chooses them.
import { DATA } from "./data.js";
import { fixed } from "./formats.js";
import { STATUSES } from "./glossary.js";

const FEW_TASKS = 100;

function worded(sentence, values) {
  return sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function say(remark, values) {
  return worded(DATA.wording.remarks[remark], values);
}

/** What is counted, such as "Net units". */
export function sizeName(found) {
  return worded(DATA.wording.sizes[found.measurement], found);
}

/** The table's columns by field. Those that only some boards have are left out of the others. */
export function headings(found) {
  const values = { size: sizeName(found), added: found.measurement === "net" ? " added" : "" };
  const absent = ["cost", "intelligence_index"].filter((field) =>
    found.rows.every((row) => row[field] === null),
  );
  if (found.ranked_by === "all_mean") absent.push("solved_mean", "vs_peers", "vs_reference", "measured");
  const columns = Object.entries(DATA.wording.columns).filter(([field]) => !absent.includes(field));
  return Object.fromEntries(columns.map(([field, title]) => [field, worded(title, values)]));
}

export function remarks(board, found) {
  const onPairs = found.same_model.map(({ run, against, ratio, tasks }) => {
    const values = { run, against, tasks: `${tasks} task${tasks === 1 ? "" : "s"}` };
    if (ratio === null) return say("same_model_no_ratio", values);
    return say("same_model", { ...values, ratio: fixed(ratio, 2) });
  });
  return [
    onCorrelation(found),
    ...onTrust(board, found),
    ...onScarcity(board, found),
    ...onPairs,
    onIndex(found),
    found.index?.unmatched.length && say("unmatched", { models: found.index.unmatched.join(", ") }),
  ].filter(Boolean);
}

export function onCorrelation({ spearman: { rho, n } }) {
  if (rho === null) return null;
  // With no link, rho has a variance of 1 / (n - 1): this is a two-sided test at 5%.
  const clear = Math.abs(rho) * Math.sqrt(n - 1) > 1.96;
  return say(clear ? (rho > 0 ? "more" : "less") : "no_link", { n, rho: fixed(rho, 2) });
}

export function onIndex({ index }) {
  const version = index?.version ? `version ${index.version}` : "version not stated";
  return index && say("index", { version, credit: index.credit });
}

function onTrust(board, found) {
  const verified = new Set(board.runs.map((run) => run.verified));
  const kind = board.subject.own ? "own" : verified.has(true) ? "unverified" : "none_verified";
  const unjudged = (run) => run.verdicts.filter((verdict) => verdict === null).length;
  const unknown = (run) => run.unmeasured.filter(({ status }) => !STATUSES.has(status)).length;
  const everyRun = [...board.runs, board.reference].filter(Boolean);
  return [
    verified.has(false) && say(kind),
    found.ranked_by === "all_mean" ? say("no_verdicts") : onCounts("some_verdicts", board.runs, unjudged),
    onCounts("unknown_status", everyRun, unknown),
    onCounts("replaced", everyRun, (run) => run.replaced),
  ];
}

function onScarcity({ tasks }, { rows, ranked_by }) {
  return [
    tasks.length <= FEW_TASKS && rows.some((row) => row.interval) && say("few_tasks", { n: tasks.length }),
    ranked_by === "solved_mean" && rows.every((row) => row.vs_peers === null) && say("no_peers"),
  ];
}

function onCounts(remark, runs, count) {
  const parts = runs.filter(count).map((run) => `${count(run)} in ${run.name}`);
  return parts.length && say(remark, { runs: parts.slice(0, 5).join(", ") + (parts[5] ? ", and more" : "") });
}
