import { type RefObject, useLayoutEffect, useState } from "react";
import { ROW } from "./timeline/marks";

const SPARE_ROWS = 2;

/** The plot's width, and the rows that are scrolled into sight or nearly so. */
export function usePlotArea(scroller: RefObject<HTMLElement | null>, plot: RefObject<HTMLElement | null>) {
  const [width, setWidth] = useState(0);
  const [firstRow, setFirstRow] = useState(0);
  const [lastRow, setLastRow] = useState(0);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const measure = () => {
      setWidth(plot.current?.clientWidth ?? 0);
      setFirstRow(Math.floor(box.scrollTop / ROW) - SPARE_ROWS);
      setLastRow(Math.floor((box.scrollTop + box.clientHeight) / ROW) + SPARE_ROWS);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    box.addEventListener("scroll", measure);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", measure);
    };
  }, [scroller, plot]);

  return { width, firstRow, lastRow };
}
