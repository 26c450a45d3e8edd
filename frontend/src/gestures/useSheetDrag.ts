import { type RefObject, useEffect, useRef } from "react";
import { usePhone } from "../shell/usePhone";
import { followDrag, shift } from "./drag";

function isScrolled(target: Element | null, sheet: Element): boolean {
  return (
    target !== null && (target.scrollTop > 0 || (target !== sheet && isScrolled(target.parentElement, sheet)))
  );
}

/** On a phone, dragging down closes the sheet that `inside` lies in, unless the drag would scroll it. */
export function useSheetDrag(inside: RefObject<HTMLElement | null>, onClose: () => void): void {
  const phone = usePhone();
  const close = useRef(onClose);
  useEffect(() => {
    close.current = onClose;
  });

  useEffect(() => {
    const sheet = inside.current?.closest<HTMLElement>('dialog, [data-covers="pane"]');
    if (!phone || !sheet) return;
    const life = new AbortController();
    followDrag(
      sheet,
      {
        axis: "y",
        begins: (target) => !isScrolled(target, sheet),
        move: (distance) => shift(sheet, `0 ${Math.max(0, distance)}px`),
        end(direction) {
          shift(sheet);
          if (direction > 0) close.current();
        },
      },
      life.signal,
    );
    return () => life.abort();
  }, [inside, phone]);
}
