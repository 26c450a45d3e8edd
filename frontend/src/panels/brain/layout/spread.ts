import { TAU } from "../view/geometry";

/**
 * Moves ascending angles as little as possible (least squares) until neighbours are `gap` apart, all the
 * way round. `gap * angles.length` must be under a full turn. One more angle disturbs only its own cluster.
 */
export function spreadAngles(angles: readonly number[], gap: number): number[] {
  // Isotonic regression by pooling adjacent violators. A lap is added on either side, so there is no seam.
  const pools: { sum: number; count: number }[] = [];
  let index = 0;
  for (const lap of [-TAU, 0, TAU]) {
    for (const angle of angles) {
      const pool = { sum: angle + lap - gap * index++, count: 1 };
      for (
        let last = pools.at(-1);
        last && last.sum / last.count > pool.sum / pool.count;
        last = pools.at(-1)
      ) {
        pool.sum += last.sum;
        pool.count += last.count;
        pools.pop();
      }
      pools.push(pool);
    }
  }
  return pools
    .flatMap(({ sum, count }) => Array<number>(count).fill(sum / count))
    .map((level, i) => level + gap * i)
    .slice(angles.length, 2 * angles.length);
}
