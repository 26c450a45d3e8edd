/** What starting a stroke costs, in pixels of line. */
const STROKE_COST = 40;

/**
 * Thins lines to a budget of pixels. A line is drawn with probability `min(1, cutoff / length)`, which keeps
 * short links, where the structure shows, and samples long ones. Infinite when everything fits.
 */
export function inkCutoff(lengths: readonly number[], budget: number): number {
  const cost = (cutoff: number) => {
    let total = 0;
    for (const length of lengths) total += (length + STROKE_COST) * (length <= cutoff ? 1 : cutoff / length);
    return total;
  };
  if (cost(Number.POSITIVE_INFINITY) <= budget) return Number.POSITIVE_INFINITY;
  let low = 0.01;
  let high = 10_000;
  for (let step = 0; step < 8; step++) {
    const middle = Math.sqrt(low * high);
    if (cost(middle) > budget) high = middle;
    else low = middle;
  }
  return low;
}
