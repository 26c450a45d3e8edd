import { useEffect, useRef } from "react";
import { followDrag, shift } from "./drag";

const RESISTANCE = 3;

/** For the `ref` of something with pages. A swipe to the left turns by 1, and one to the right by -1. */
export function useSwipe(onTurn: (by: number) => void) {
  const element = useRef<HTMLElement>(null);
  const turn = useRef(onTurn);
  useEffect(() => {
    turn.current = onTurn;
  });

  useEffect(() => {
    const pages = element.current;
    if (!pages) return;
    const life = new AbortController();
    // Otherwise the browser takes the swipe for Back.
    pages.style.touchAction = "pan-y pinch-zoom";
    followDrag(
      pages,
      {
        axis: "x",
        begins: () => true,
        move: (distance) => shift(pages, `${distance / RESISTANCE}px`),
        end(direction) {
          shift(pages);
          if (direction !== 0) turn.current(-direction);
        },
      },
      life.signal,
    );
    return () => life.abort();
  }, []);
  return element;
}
