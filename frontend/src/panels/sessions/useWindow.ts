import { type RefObject, useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { type Row, windowOf } from "./rows";

const NEAR_END = 48;

const rowIn = (list: HTMLElement | null, key: string | null) =>
  key === null ? null : list?.querySelector(`[data-key="${CSS.escape(key)}"]`);

/**
 * Which rows are in the page, and where it is scrolled to. Rows grow as their details arrive, so the page
 * stays pinned to the end, or to the row that was asked for, until the reader scrolls.
 */
export function useWindow(
  list: RefObject<HTMLElement | null>,
  rows: readonly Row[],
  size: number,
  target: string | null,
  startAtEnd: boolean,
) {
  const [anchor, setAnchor] = useState(target);
  const [atEnd, setAtEnd] = useState(true);
  const [from, to] = windowOf(rows, anchor, size);
  const pin = useRef<{ key: string | null; top?: number } | null>(
    target !== null || startAtEnd || from > 0 ? { key: target } : null,
  );
  const scrolledTo = useRef(0);
  const shown = useRef({ middle: null as string | null, reachesEnd: true });

  const settle = useCallback(() => {
    const page = list.current?.closest(".page");
    if (!page) return;
    const row = rowIn(list.current, pin.current?.key ?? null);
    if (pin.current?.key === null) page.scrollTop = page.scrollHeight;
    else if (row && pin.current?.top !== undefined)
      page.scrollTop += row.getBoundingClientRect().top - pin.current.top;
    else row?.scrollIntoView({ block: "start" });
    if (pin.current) scrolledTo.current = page.scrollTop;
    setAtEnd(shown.current.reachesEnd && page.scrollHeight - page.scrollTop - page.clientHeight < NEAR_END);
  }, [list]);

  /** Null is the end. With "stay", the row keeps its place on the screen. */
  const goTo = useCallback(
    (key: string | null, how?: "stay") => {
      pin.current = { key, top: how && rowIn(list.current, key)?.getBoundingClientRect().top };
      setAnchor(key);
      settle();
    },
    [list, settle],
  );

  /** Keeps a row that is about to open or close where it is. */
  const hold = useCallback((key: string) => goTo(key, "stay"), [goTo]);

  useLayoutEffect(() => {
    shown.current = {
      middle: rows[from + size / 2]?.entry.key ?? rows[0]?.entry.key ?? null,
      reachesEnd: to === rows.length,
    };
    settle();
  }, [rows, from, to, size, settle]);

  useEffect(() => {
    if (target !== null) goTo(target);
  }, [target, goTo]);

  useEffect(() => {
    const element = list.current;
    const page = element?.closest(".page");
    if (!element || !page) return;
    function onScroll() {
      if (!page || (pin.current && Math.abs(page.scrollTop - scrolledTo.current) < 2)) return;
      const end =
        shown.current.reachesEnd && page.scrollHeight - page.scrollTop - page.clientHeight < NEAR_END;
      pin.current = end ? { key: null } : null;
      scrolledTo.current = page.scrollTop;
      // New rows must not push out those that are being read.
      setAnchor(end ? null : shown.current.middle);
      setAtEnd(end);
    }
    const growth = new ResizeObserver(settle);
    growth.observe(element);
    page.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      growth.disconnect();
      page.removeEventListener("scroll", onScroll);
    };
  }, [list, settle]);

  return { from, to, atEnd, hold, goTo };
}
