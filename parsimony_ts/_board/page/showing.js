// A board made ready for the views: its figures, and what they look up again and again.
import { mean } from "./arithmetic.js";
import { figures, sampleOf, taskMeans } from "./figures.js";
import { symbolsOf } from "./symbols.js";

export function prepare(board, index) {
  const found = figures(board, index);
  const judged = found.ranked_by === "solved_mean";
  const runs = new Map(board.runs.map((run) => [run.name, run]));
  const human = taskMeans(board.reference, false);
  const symbols = symbolsOf(found.rows);
  // The mean over all tasks would be unfair to the humans: agents leave the largest tasks unsolved.
  const humanNets = found.rows
    .filter((row) => row.rank)
    .flatMap((row) => sampleOf(runs.get(row.run), judged).tasks.map((task) => human.get(task)));
  return {
    board,
    found,
    judged,
    runs,
    human,
    humanMean: mean(humanNets.filter((net) => net !== undefined)),
    symbols,
    symbolOf: (row) => symbols.get(row.organisation),
    sizeOf: (row) => row[found.ranked_by],
    // Verified runs come first, so the first row says whether there are any.
    isApart: (row) => !row.verified && found.rows[0].verified,
  };
}

/** The rows whose run, model, agent or organisation holds every word of `filter`. */
export function matching(rows, filter = "") {
  const words = filter.toLowerCase().split(/\s+/);
  return rows.filter((row) => {
    const text = [row.run, row.model, row.reasoning, row.agent, row.organisation].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
