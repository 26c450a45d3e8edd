import { useLayoutEffect, useRef } from "react";
import { count } from "../../components/count";
import { KindGlyph } from "./Legend";
import type { Item, Lane } from "./timeline/lanes";
import { middleOf, spread } from "./timeline/marks";
import type { Found } from "./timeline/picking";
import { clamp } from "./timeline/scale";
import type { Ruler } from "./timeline/view";
import { clockTime, KIND_LABELS, took } from "./wording";

const MARGIN = 8;

/** Rings what is under the pointer or the keyboard, and describes it in a card beside it. */
export function Detail({ found, ruler }: { found: Found | null; ruler: Ruler }) {
  const ring = useRef<HTMLDivElement>(null);
  const card = useRef<HTMLDivElement>(null);
  const ends = found && spread(found.item ?? found.lane, ruler);

  // The card is fixed, so that the lanes' scrolling box does not cut it off.
  useLayoutEffect(() => {
    function place() {
      if (!ring.current || !card.current) return;
      const [at, size] = [ring.current.getBoundingClientRect(), card.current.getBoundingClientRect()];
      const fitsBelow = at.bottom + size.height + 2 * MARGIN <= innerHeight - 56;
      const x = clamp((at.left + at.right - size.width) / 2, MARGIN, innerWidth - size.width - MARGIN);
      card.current.style.translate = `${x}px ${fitsBelow ? at.bottom + MARGIN : at.top - size.height - MARGIN}px`;
    }
    place();
    addEventListener("scroll", place, true);
    return () => removeEventListener("scroll", place, true);
  });

  return (
    <div role="status">
      {found && ends && (
        <>
          <div
            ref={ring}
            className="detail-ring"
            style={{ top: middleOf(found.row), left: ends[0], width: ends[1] - ends[0] }}
          />
          <div ref={card} className="detail">
            {found.item ? <AboutItem item={found.item} lane={found.lane} /> : <AboutLane lane={found.lane} />}
          </div>
        </>
      )}
    </div>
  );
}

function AboutItem({ item, lane }: { item: Item; lane: Lane }) {
  const { kind, name, detail, start, end } = item;
  const prompt = kind === "prompt";
  const timed = !prompt && kind !== "running" && kind !== "unknown";
  return (
    <>
      <header>
        <b className="truncate">{name}</b>
        {!prompt && kind !== "ok" && (
          <span data-kind={kind}>
            <KindGlyph kind={kind} />
            {KIND_LABELS[kind]}
          </span>
        )}
      </header>
      {detail && <p className={prompt ? undefined : "detail-code"}>{detail}</p>}
      <footer>
        {[!prompt && lane.name, clockTime(start), timed && took(end - start)].filter(Boolean).join(" · ")}
      </footer>
    </>
  );
}

function AboutLane({ lane }: { lane: Lane }) {
  const { name, span, items, start, end, open } = lane;
  const unended = open ? "working" : "no end reported";
  const length = span?.startUnknown ? "no start reported" : took(end - start);
  const facts = [
    clockTime(start),
    span?.end === null ? unended : length,
    span?.background && "in the background",
  ];
  return (
    <>
      <header>
        <b className="truncate">{name}</b>
        <span>{count(items.length, lane.id === "prompts" ? "prompt" : "call")}</span>
      </header>
      {span?.description && <p>{span.description}</p>}
      <footer>{facts.filter(Boolean).join(" · ")}</footer>
    </>
  );
}
