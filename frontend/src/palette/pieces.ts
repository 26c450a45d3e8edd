export interface Piece {
  start: number;
  text: string;
  marked: boolean;
}

/** Cuts `text` at the ranges, which may overlap or overrun. The pieces always add up to the text. */
export function pieces(text: string, ranges: readonly (readonly number[])[]): Piece[] {
  const found: Piece[] = [];
  let start = 0;
  function cut(end: number, marked: boolean): void {
    const piece = text.slice(start, Math.max(start, end));
    if (piece) found.push({ start, text: piece, marked });
    start += piece.length;
  }
  for (const [from = 0, to = 0] of [...ranges].sort(([a = 0], [b = 0]) => a - b)) {
    cut(from, false);
    cut(to, true);
  }
  cut(text.length, false);
  return found;
}
