import { useLayoutEffect, useRef } from "react";
import { NEW } from "./drafts";

const NEAR_END = 24;

/** Keeps the end of a growing conversation in view, until the person scrolls away from it. Null follows nothing. */
export function useFollowedEnd(conversation: string | null) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const shown = useRef<string | null>(null);

  useLayoutEffect(() => {
    const element = scroller.current;
    // A first answer gives its conversation an id, which must not move someone who is reading it.
    if (shown.current !== NEW) following.current = true;
    shown.current = conversation;
    if (!element || !content.current) return;
    if (conversation === null) {
      element.scrollTop = 0;
      return;
    }

    let top = element.scrollTop;
    const life = new AbortController();
    const onScroll = () => {
      if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END)
        following.current = true;
      else if (element.scrollTop < top) following.current = false;
      top = element.scrollTop;
    };
    element.addEventListener("scroll", onScroll, { signal: life.signal });
    // What a click unfolds is to be read from its top.
    const onClick = (event: Event) => {
      if ((event.target as Element).closest("summary")) following.current = false;
    };
    element.addEventListener("click", onClick, { signal: life.signal });
    const sizes = new ResizeObserver(() => following.current && element.scrollTo(0, endOf(element)));
    sizes.observe(element);
    sizes.observe(content.current);
    return () => {
      life.abort();
      sizes.disconnect();
    };
  }, [conversation]);

  function toEnd(): void {
    following.current = true;
  }

  return { scroller, content, toEnd };
}

/** Passages come all at once with the best first, so the view stops at their question. */
function endOf(scroller: HTMLElement): number {
  const question = scroller.querySelector(".question:has(+ [data-passages]:last-of-type)");
  if (!question) return scroller.scrollHeight;
  const below = question.getBoundingClientRect().top - scroller.getBoundingClientRect().top - NEAR_END;
  return scroller.scrollTop + Math.max(0, below);
}
