export interface WarningPart {
  text: string;
  /** Where it starts in the warning. */
  at: number;
  isPath: boolean;
}

const BEFORE_PATH = /[\s"'`([]/;

/** A warning cut into plain text and the paths of known notes. Paths may hold spaces, so the longest wins. */
export function splitWarning(warning: string, paths: ReadonlySet<string>): WarningPart[] {
  const parts: WarningPart[] = [];
  let done = 0;
  const take = (end: number, isPath: boolean) => {
    if (end > done) parts.push({ text: warning.slice(done, end), at: done, isPath });
    done = end;
  };
  for (const match of warning.matchAll(/\.(?:md|markdown)\b/gi)) {
    const end = match.index + match[0].length;
    for (let start = done; start < match.index; start++) {
      if (start > 0 && !BEFORE_PATH.test(warning.charAt(start - 1))) continue;
      if (!paths.has(warning.slice(start, end))) continue;
      take(start, false);
      take(end, true);
      break;
    }
  }
  take(warning.length, false);
  return parts;
}
