// Records to boards: one a benchmark, each attempt once. The boards have the shape of model.py.
import { mean } from "./arithmetic.js";
import { DATA } from "./data.js";
import { BadFile } from "./decoding.js";
import { attemptKey, readRecords } from "./reading.js";

/** The value of `key`, made first if the map has none. */
export function entryOf(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

/** The boards in some files, each { name, text }, in the order in which their benchmarks first come. */
export function readBoards(files) {
  const [subjects, keys] = [new Map(), new Map()];
  for (const { name, text } of files) {
    for (const [subject, record] of readRecords(text, name)) {
      const subjectKey = entryOf(keys, subject, () => JSON.stringify(subject));
      const { runs } = entryOf(subjects, subjectKey, () => ({ subject, runs: new Map() }));
      const run = entryOf(runs, record.run, () => ({ attempts: new Map(), replaced: 0 }));
      const key = attemptKey(record);
      const earlier = run.attempts.get(key);
      if (earlier && ["status", "net", "solved", "verified"].some((f) => earlier[f] !== record[f]))
        run.replaced++;
      run.attempts.set(key, record);
    }
  }
  const boards = Array.from(subjects.values(), boardOf).filter((board) => board.runs.length);
  if (boards.length) return boards;
  throw new BadFile(`${files.map((file) => file.name).join(", ")}: holds no run but the reference fixes`);
}

function boardOf({ subject, runs }) {
  const names = new Set();
  for (const { attempts } of runs.values()) for (const { task } of attempts.values()) names.add(task);
  const tasks = [...names].sort();
  const places = new Map(tasks.map((task, place) => [task, place]));
  const built = [...runs.keys()].sort().map((name) => runOf(runs.get(name), places));
  return {
    subject,
    tasks,
    runs: built.filter((run) => run.name !== DATA.reference),
    reference: built.find((run) => run.name === DATA.reference) ?? null,
  };
}

function runOf({ attempts, replaced }, places) {
  const records = [...attempts.values()];
  for (const record of records) record.task = places.get(record.task);
  records.sort((a, b) => a.task - b.task);
  const stated = (field) => records.find((record) => record[field])?.[field] ?? null;
  return {
    name: records[0].run,
    verified: records.every((record) => record.verified),
    model: stated("model"),
    reasoning: stated("reasoning"),
    agent: stated("agent"),
    organisation: stated("organisation"),
    cost: mean(records.map((record) => record.cost).filter((cost) => typeof cost === "number")),
    tasks: records.map((record) => record.task),
    nets: records.map((record) => record.net),
    verdicts: records.map((record) => record.solved),
    unmeasured: records
      .filter((record) => record.net === null)
      .map(({ task, status, message = null }) => ({ task, status, message })),
    notes: records.flatMap(({ task, notes }) => (notes ?? []).map((note) => ({ task, note }))),
    replaced,
  };
}
