// A board's figures, as `board --json` prints them. figures.py is the twin, and the tests hold the two equal.
import { mean, ranks, ratio, spearman } from "./arithmetic.js";
import { central, DRAWS, resampledMeans } from "./bootstrap.js";
import { DATA } from "./data.js";
import { remarks } from "./wording.js";

const FEWEST_PEERS = 3;

export function figures(board, index) {
  const judged = board.runs.some((run) => run.verdicts.some((verdict) => verdict !== null));
  const rows = rowsOf(board, judged, new Map(index?.scores));
  const pairs = rows.filter((row) => row.rank && row.solve_rate !== null);
  const [sizes, rates] = ["solved_mean", "solve_rate"].map((field) => pairs.map((row) => row[field]));
  const found = {
    benchmark: board.subject.benchmark,
    unit: board.subject.unit,
    measurement: board.subject.measurement,
    ranked_by: judged ? "solved_mean" : "all_mean",
    rows,
    spearman: { rho: spearman(sizes, rates), n: pairs.length },
    same_model: sameModel(board),
    index: index ? { version: index.version, credit: DATA.wording.credit, unmatched: index.unmatched } : null,
  };
  return { ...found, remarks: remarks(board, found) };
}

function rowsOf(board, judged, scores) {
  const anyVerified = board.runs.some((run) => run.verified);
  const trusted = board.runs.map((run) => run.verified || !anyVerified);
  const measured = board.runs.map((run) => sampleOf(run, false));
  const good = board.runs.map((run) => sampleOf(run, true));
  const ranking = judged ? good : measured;
  const means = ranking.map((sample) => mean(sample.nets) ?? NaN);
  const draws = resampledMeans(ranking, board.tasks.length);
  const rank = ranks(means.map((value, place) => (trusted[place] ? value : NaN)));
  const drawnRanks = Array.from({ length: DRAWS }, (_, draw) =>
    ranks(draws.map((drawn, place) => (trusted[place] ? drawn[draw] : NaN))),
  );
  const human = taskMeans(board.reference, false);
  const tallies = good.map(tally);
  const field = combined(tallies.filter((_, place) => trusted[place]));

  const rows = board.runs.map((run, place) => {
    const { tasks } = ranking[place];
    // One task would come up in every draw that counts, and pass for certainty.
    const varies = tasks[0] !== tasks.at(-1);
    const anyVerdict = run.verdicts.some((verdict) => verdict !== null);
    const solved = anyVerdict ? run.verdicts.filter(Boolean).length : null;
    const own = trusted[place] ? tallies[place] : new Map();
    return {
      run: run.name,
      rank: rank[place] || null,
      rank_range: rank[place] && varies ? rankRange(rank[place], drawnRanks, place) : null,
      solved_mean: mean(good[place].nets),
      interval: varies ? central(draws[place]) : null,
      all_mean: mean(measured[place].nets),
      attempts: run.tasks.length,
      solved,
      solve_rate: anyVerdict ? solved / run.tasks.length : null,
      measured: good[place].nets.length,
      vs_reference: versus(good[place], (task) => human.get(task)),
      vs_peers: versus(good[place], (task) => peerMean(field.get(task), own.get(task))),
      cost: run.cost,
      intelligence_index: scores.get(run.name) ?? null,
      verified: run.verified,
      model: run.model,
      reasoning: run.reasoning,
      agent: run.agent,
      organisation: run.organisation,
    };
  });
  const byMean = ranks(means).map((value) => value || rows.length + 1);
  const order = [...rows.keys()].sort((a, b) => trusted[b] - trusted[a] || byMean[a] - byMean[b]);
  return order.map((place) => rows[place]);
}

/** The sizes of a run's measured attempts, and the task of each. */
export function sampleOf(run, solvedOnly) {
  const sample = { tasks: [], nets: [] };
  run.nets.forEach((net, place) => {
    if (net === null || (solvedOnly && !run.verdicts[place])) return;
    sample.tasks.push(run.tasks[place]);
    sample.nets.push(net);
  });
  return sample;
}

const NO_TALLY = { sum: 0, attempts: 0, runs: 0 };

/** For each task: the sum of sizes, the number of attempts and the number of runs. */
function tally(sample) {
  const byTask = new Map();
  sample.tasks.forEach((task, place) => {
    const { sum, attempts } = byTask.get(task) ?? NO_TALLY;
    byTask.set(task, { sum: sum + sample.nets[place], attempts: attempts + 1, runs: 1 });
  });
  return byTask;
}

function combined(tallies) {
  const byTask = new Map();
  for (const one of tallies) {
    for (const [task, more] of one) {
      const { sum, attempts, runs } = byTask.get(task) ?? NO_TALLY;
      byTask.set(task, { sum: sum + more.sum, attempts: attempts + more.attempts, runs: runs + 1 });
    }
  }
  return byTask;
}

function peerMean(everyone = NO_TALLY, own = NO_TALLY) {
  if (everyone.runs - own.runs < FEWEST_PEERS) return undefined;
  return (everyone.sum - own.sum) / (everyone.attempts - own.attempts);
}

/** A run's mean size on each task where it has one. */
export function taskMeans(run, solvedOnly) {
  const byTask = run ? tally(sampleOf(run, solvedOnly)) : [];
  return new Map(Array.from(byTask, ([task, { sum, attempts }]) => [task, sum / attempts]));
}

function versus(sample, yardstick) {
  const divisors = sample.tasks.map(yardstick);
  const both = (_, place) => divisors[place] !== undefined;
  return ratio(sample.nets.filter(both), divisors.filter(both));
}

function rankRange(rank, drawnRanks, place) {
  const [best, worst] = central(drawnRanks.map((drawn) => drawn[place]));
  return [Math.min(best, rank), Math.max(worst, rank)];
}

/** Two runs' mean sizes on the tasks where both have one. */
export function paired(first, second, solvedOnly) {
  const [ours, theirs] = [taskMeans(first, solvedOnly), taskMeans(second, solvedOnly)];
  const tasks = [...ours.keys()].filter((task) => theirs.has(task));
  return { tasks, ours: tasks.map((task) => ours.get(task)), theirs: tasks.map((task) => theirs.get(task)) };
}

function sameModel(board) {
  return board.runs
    .filter((run) => run.model && !run.verified)
    .flatMap((run) =>
      board.runs
        .filter((other) => other.verified && other.model === run.model && other.reasoning === run.reasoning)
        .map((against) => {
          const { tasks, ours, theirs } = paired(run, against, false);
          return { run: run.name, against: against.name, ratio: ratio(ours, theirs), tasks: tasks.length };
        }),
    );
}
