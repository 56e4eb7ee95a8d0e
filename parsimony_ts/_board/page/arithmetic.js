// Sums, ratios and ranks, done step for step as arithmetic.py does them.

export function total(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

export function mean(values) {
  return values.length ? total(values) / values.length : null;
}

/** A value without the noise of float sums, for comparing: 0.1 + 0.2 ties with 0.3. */
export function settled(value) {
  return Math.floor(value * 1e9 + 0.5);
}

/** One sum over the other, or null unless the divisor is positive. */
export function ratio(dividends, divisors) {
  const divisor = total(divisors);
  return settled(divisor) > 0 ? total(dividends) / divisor : null;
}

/** Lowest first, equal values sharing a rank (1, 1, 3). NaN has no rank. */
export function ranks(values) {
  const keys = Float64Array.from(values).map(settled);
  const sorted = keys.slice().sort();
  return keys.map((key) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < key) low = middle + 1;
      else high = middle;
    }
    return Number.isNaN(key) ? NaN : low + 1;
  });
}

/** The rank correlation, ties taking their average rank. Two points always correlate, so it needs three. */
export function spearman(first, second) {
  // The rank from below less the rank from above is twice the average rank's distance from the middle.
  const [x, y] = [first, second].map((values) => {
    const fromAbove = ranks(values.map((value) => -value));
    return ranks(values).map((rank, place) => rank - fromAbove[place]);
  });
  const product = (left, right) => total(left.map((value, place) => value * right[place]));
  const spread = product(x, x) * product(y, y);
  return x.length >= 3 && spread ? product(x, y) / Math.sqrt(spread) : null;
}

/** The value that a share of `values` lies below, between neighbours where need be. */
export function quantile(values, share) {
  if (!values.length) return null;
  const sorted = Float64Array.from(values).sort();
  const place = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

/** The least and the greatest. Spreading 100,000 values into Math.min would overflow the stack. */
export function extent(values) {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}
