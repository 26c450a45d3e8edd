import { pieces } from "./pieces";

export function Highlighted({ text, ranges }: { text: string; ranges: readonly (readonly number[])[] }) {
  return pieces(text, ranges).map((piece) =>
    piece.marked ? <mark key={piece.start}>{piece.text}</mark> : piece.text,
  );
}
