// A board in memory: unpacked from the page, narrowed to a repository, or joined by a reader's own runs.
// A run's `attempts` are records as in a results file, in the order of the tasks.
import { DATA } from "./dom.js";
import { d3 } from "./vendor/d3.js";

export const everyRun = (board) => [...board.runs, board.reference].filter(Boolean);

/** `board` with these runs, and with the tasks that they attempted. */
export function withRuns(board, runs, reference) {
  const tasks = new Set();
  for (const run of everyRun({ runs, reference })) for (const { task } of run.attempts) tasks.add(task);
  return { ...board, tasks: [...tasks].sort(), runs, reference };
}

/** The boards that page_data.py packed. */
export function builtInBoards() {
  return DATA.boards.map((board, boardPlace) => {
    const runs = everyRun(board).map(({ attempts: columns, remarkable, ...run }, runPlace) => {
      const attempts = columns.task.map((task, place) => ({
        task: board.tasks[task],
        net: columns.net?.[place] ?? null,
        solved: columns.solved?.[place] ?? null,
        cost: columns.cost?.[place],
        attempt: columns.attempt?.[place],
        status: "measured",
        embeddedAt: [boardPlace, runPlace, place],
        ...remarkable[place],
      }));
      return { ...run, attempts };
    });
    return { ...board, reference: board.reference && runs.pop(), runs };
  });
}

let embeddedDetails;

/** An attempt's `files`, `functions`, `findings`, `suspect` and `source`, as far as they are at hand. */
export function detailOf(attempt) {
  if (!attempt.embeddedAt) return ownDetail(attempt);
  embeddedDetails ??= JSON.parse(document.getElementById("details").textContent);
  const detail = { ...attempt.embeddedAt.reduce((list, place) => list[place], embeddedDetails) };
  const objects = (rows, kind) =>
    rows?.map((row) => Object.fromEntries(DATA.row_fields[kind].map((field, place) => [field, row[place]])));
  for (const kind of ["files", "functions", "findings", "suspect"])
    detail[kind] = objects(detail[kind], kind);
  detail.source = detail.source?.map(({ path, lines }) => ({ path, lines: objects(lines, "lines") }));
  return detail;
}

/** No figure rests on these fields, so a reader's file is not refused for them. What is malformed is left out. */
function ownDetail({ added, charged, files, functions, findings, suspect, source }) {
  const listOf = (list, test) => (Array.isArray(list) && list.every(test) ? list : undefined);
  const hasPath = (item) => typeof item?.path === "string";
  const isLine = (line) => typeof line?.text === "string" && listOf(line.spans, Array.isArray);
  const largestFirst = (list) => list?.toSorted((a, b) => Math.abs(b.net ?? 0) - Math.abs(a.net ?? 0));
  return {
    added,
    charged,
    files: largestFirst(listOf(files, hasPath)),
    functions: largestFirst(listOf(functions, hasPath)),
    findings: listOf(findings, (finding) => hasPath(finding) && Number.isFinite(finding.units)),
    suspect: listOf(suspect, (note) => note?.code),
    source: listOf(source, (file) => hasPath(file) && listOf(file.lines, isLine)),
  };
}

const REPO_IN_ID = new RegExp(DATA.repo_in_id);
const repoOf = (task) => REPO_IN_ID.exec(task)?.slice(1).join("/") ?? DATA.no_repo;

/** The tasks that some run attempted, by repository. */
export function reposOf(board) {
  return d3.group(board.reference ? withRuns(board, board.runs).tasks : board.tasks, repoOf);
}

export function withinRepo(board, repo) {
  const tasks = new Set(board.tasks.filter((task) => repoOf(task) === repo));
  const within = (run) => {
    const attempts = run?.attempts.filter(({ task }) => tasks.has(task));
    return attempts?.length ? { ...run, attempts, replaced: 0 } : null;
  };
  return withRuns({ ...board, repo }, board.runs.map(within).filter(Boolean), within(board.reference));
}

/** Two boards that name no benchmark are of the same one if they share a task. */
function sameBenchmark(board, other) {
  if (JSON.stringify(board.subject) !== JSON.stringify(other.subject)) return false;
  const tasks = new Set(board.tasks);
  return Boolean(board.subject.benchmark) || other.tasks.some((task) => tasks.has(task));
}

/** `boards` with the runs of `own` among them as unverified, or null if none is of the same benchmark. */
export function joined(boards, own) {
  if (!own.some((ours) => boards.some((board) => sameBenchmark(board, ours)))) return null;
  const taken = new Set(boards.flatMap((board) => board.runs.map((run) => run.name)));
  const freeName = (name) => (taken.has(name) ? freeName(`${name} (yours)`) : name);
  const all = [...boards];
  for (const ours of own) {
    const runs = ours.runs.map((run) => ({ ...run, name: freeName(run.name), verified: false, yours: true }));
    const place = boards.findIndex((board) => sameBenchmark(board, ours) && board.language === ours.language);
    const board = boards[place];
    if (board) all[place] = withRuns(board, [...board.runs, ...runs], board.reference ?? ours.reference);
    else all.push({ ...ours, runs });
  }
  return all;
}
