import type { Params } from "../../../routing/route";
import type { Framing } from "./view";

/** What a link to a flow remembers. A null playhead rests at the end. */
export interface Position {
  playhead: number | null;
  framing: Framing;
}

/** Times in the address are milliseconds since the session's `start`. */
export function readPosition(params: Params, start: number): Position {
  const [t, from, to, last] = ["t", "from", "to", "last"].map((name) =>
    /^\d{1,15}$/.test(params[name] ?? "") ? Number(params[name]) : undefined,
  );
  let framing: Framing = last ? { last } : null;
  if (from !== undefined && to !== undefined && from < to) framing = { start: start + from, end: start + to };
  return { playhead: t === undefined ? null : start + t, framing };
}

export function positionParams({ playhead, framing }: Position, start: number): Params {
  const since = (time: number) => String(Math.max(0, Math.round(time - start)));
  const fixed = framing && "start" in framing ? framing : null;
  return {
    t: playhead === null ? null : since(playhead),
    from: fixed && since(fixed.start),
    to: fixed && since(fixed.end),
    last: framing && "last" in framing ? String(Math.round(framing.last)) : null,
  };
}
