// Resampling of tasks. bootstrap.py makes the very same draws.

export const DRAWS = 1000;
const SEED = 1;

/** SplitMix32. Each number depends on its position alone, so that NumPy can make them all at once. */
function random(position) {
  let bits = Math.imul(position + SEED, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

function drawTasks(timesDrawn, draw) {
  const count = timesDrawn.length;
  timesDrawn.fill(0);
  for (let pick = 0; pick < count; pick++) {
    timesDrawn[((random(draw * count + pick) / 2 ** 32) * count) | 0]++;
  }
}

function weightedMean(tasks, nets, timesDrawn) {
  let sum = 0;
  let count = 0;
  for (let place = 0; place < tasks.length; place++) {
    const weight = timesDrawn[tasks[place]];
    sum += weight * nets[place];
    count += weight;
  }
  return sum / count;
}

/** Each sample's mean in each draw, NaN where a draw has none of its tasks. All share the draws. */
export function resampledMeans(samples, taskCount) {
  const tasks = samples.map((sample) => Int32Array.from(sample.tasks));
  const nets = samples.map((sample) => Float64Array.from(sample.nets));
  const means = samples.map(() => new Float64Array(DRAWS));
  const timesDrawn = new Int32Array(taskCount);
  for (let draw = 0; draw < DRAWS; draw++) {
    drawTasks(timesDrawn, draw);
    for (let place = 0; place < samples.length; place++) {
      means[place][draw] = weightedMean(tasks[place], nets[place], timesDrawn);
    }
  }
  return means;
}

/** The ends of the central 95% of `values`, NaN aside. */
export function central(values) {
  const sorted = Float64Array.from(values).sort();
  let count = sorted.length;
  while (Number.isNaN(sorted[count - 1])) count--;
  const tail = Math.floor((count - 1) / 40);
  return [sorted[tail], sorted[count - 1 - tail]];
}
