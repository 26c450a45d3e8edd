/** `sign` stands for what would not be seen. `foreign` is text outside ASCII, which may imitate it. */
export interface Piece {
  kind: "plain" | "sign" | "foreign";
  text: string;
}

export interface Line {
  number: number;
  pieces: Piece[];
}

const LONG_GAP = 32;
const MAX_BLANK_LINES = 2;
/** Controls, formatting, odd spaces, and the letters and symbols that are drawn as nothing. */
const UNSEEN = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{1d159}]/u;
const MARK = /\p{M}/u;
const RUNS = new RegExp(` {${LONG_GAP},}|[!-~]+| {1,${LONG_GAP - 1}}|([^])\\1*`, "gu");

const times = (name: string, count: number) => (count > 1 ? `${name} ×${count}` : name);

function sign(character: string, count: number): Piece {
  const point = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  const name = { " ": "space", "\t": "tab", "\r": "CR" }[character] ?? `U+${point}`;
  return { kind: "sign", text: times(name, count) };
}

/** One line, with every character accounted for. */
export function revealLine(line: string): Piece[] {
  const pieces: Piece[] = [];
  let marks = 0;
  function add(piece: Piece): void {
    const last = pieces.at(-1);
    if (last?.kind === piece.kind && piece.kind !== "sign") last.text += piece.text;
    else pieces.push(piece);
  }
  for (const { 0: run, 1: other, index } of line.matchAll(RUNS)) {
    const count = other ? run.length / other.length : run.length;
    marks = other && MARK.test(other) ? marks + count : 0;
    if (other === undefined) {
      // A space at the end of a line matters to a shell: it undoes a backslash.
      const hidden = run[0] === " " && (count >= LONG_GAP || index + count === line.length);
      add(hidden ? sign(" ", count) : { kind: "plain", text: run });
    } else {
      // A pile of accents can be drawn over its neighbours.
      add(UNSEEN.test(other) || marks > 3 ? sign(other, count) : { kind: "foreign", text: run });
    }
  }
  return pieces;
}

/** A stretch of empty lines becomes one sign, so that nothing can be pushed out of sight below it. */
export function reveal(text: string): Line[] {
  const lines = text.split("\n");
  const shown: Line[] = [];
  for (let at = 0; at < lines.length; ) {
    let blank = 0;
    while (at + blank < lines.length && /^[ \t\r]*$/.test(lines[at + blank] ?? "")) blank++;
    const folded = blank > MAX_BLANK_LINES;
    const pieces: Piece[] = folded
      ? [{ kind: "sign", text: times("blank line", blank) }]
      : revealLine(lines[at] ?? "");
    shown.push({ number: at + 1, pieces });
    at += folded ? blank : 1;
  }
  return shown;
}

/** Whether the text holds characters that only their code can show. */
export const hasCodes = (lines: Line[]): boolean =>
  lines.some((line) => line.pieces.some((piece) => piece.kind === "sign" && /^(U\+|CR)/.test(piece.text)));
