import { describe, expect, it } from "vitest";
import type { Need } from "../api/types";
import { FORGOTTEN_AFTER_MS, GRACE_MS, type Ledger, settle } from "./ledger";

const need = { id: "a", demo: false } as Need;

/** How many are announced at each step of `[time, needs, watched]`. */
function announced(...steps: [number, Need[], boolean?][]): number[] {
  let ledger: Ledger = {};
  return steps.map(([now, needs, watched = false]) => {
    const [next, due] = settle(ledger, needs, now, watched);
    ledger = next;
    return due.length;
  });
}

describe("browser notifications", () => {
  it("come once, after a grace, however long the browser then sleeps", () => {
    expect(announced([0, [need]], [GRACE_MS, [need]], [1e8, [need]], [2e8, [need]])).toEqual([0, 1, 0, 0]);
  });

  it("skip what was on screen, and the demo", () => {
    expect(announced([0, [need], true], [GRACE_MS, [need]])).toEqual([0, 0]);
    const simulated = [{ ...need, demo: true }];
    expect(announced([0, simulated], [GRACE_MS, simulated])).toEqual([0, 0]);
  });

  it("come again for an id that was long gone, and not for one that flickered", () => {
    const again = (gap: number) => announced([0, [need], true], [gap, []], [1e6, [need]], [2e6, [need]]);
    expect([again(1000).at(-1), again(FORGOTTEN_AFTER_MS).at(-1)]).toEqual([0, 1]);
  });
});
