const FADE_MS = 700;

interface Fade<Mark> {
  mark: Mark;
  /** From 0 to 1. */
  level: number;
  goal: number;
}

/** Marks that ease toward their brightness, and linger while they go out. */
export class Fades<Mark> {
  readonly all = new Map<string, Fade<Mark>>();

  /** `most` bounds the marks that linger, however fast they come and go. */
  aim(wanted: readonly { key: string; mark: Mark; goal: number }[], most: number): void {
    for (const fade of this.all.values()) fade.goal = 0;
    for (const { key, mark, goal } of wanted) {
      this.all.set(key, { mark, goal, level: this.all.get(key)?.level ?? 0 });
    }
    for (const [key, { goal }] of this.all) if (goal === 0 && this.all.size > most) this.all.delete(key);
  }

  /** Returns whether any mark is still on its way. */
  advance(milliseconds: number): boolean {
    const step = milliseconds / FADE_MS;
    let changing = false;
    for (const [key, fade] of this.all) {
      const gap = fade.goal - fade.level;
      fade.level = Math.abs(gap) <= step ? fade.goal : fade.level + Math.sign(gap) * step;
      changing ||= fade.level !== fade.goal;
      if (fade.goal === 0 && fade.level === 0) this.all.delete(key);
    }
    return changing;
  }
}
