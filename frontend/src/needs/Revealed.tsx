import type { Piece } from "./reveal";
import { revealLine } from "./reveal";

export function Pieces({ pieces }: { pieces: Piece[] }) {
  return pieces.map(({ kind, text }, index) =>
    kind === "plain" ? (
      text
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a line never move
      <span key={index} className={`revealed-${kind}`}>
        {text}
      </span>
    ),
  );
}

/** A short text from a host, with its unseen characters spelled out. */
export function Revealed({ children }: { children: string }) {
  return <Pieces pieces={revealLine(children)} />;
}
