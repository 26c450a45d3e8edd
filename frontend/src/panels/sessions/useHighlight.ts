import { type RefObject, useEffect } from "react";

const NAME = "trace-match";
const MOST = 500;

function rangesOf(root: HTMLElement, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node && ranges.length < MOST; node = walker.nextNode()) {
    for (const match of (node.textContent ?? "").matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      if (ranges.push(range) >= MOST) break;
    }
  }
  return ranges;
}

/** Marks `text` wherever it shows, without touching the elements. An older browser marks nothing. */
export function useHighlight(root: RefObject<HTMLElement | null>, text: string): void {
  useEffect(() => {
    const element = root.current;
    if (!element || !text || !("highlights" in CSS)) return;
    const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
    const mark = () => {
      const ranges = rangesOf(element, pattern);
      CSS.highlights.set(NAME, new Highlight(...ranges));
      for (const box of element.querySelectorAll("[aria-current] pre:not([data-found])")) {
        const first = ranges.find((range) => box.contains(range.startContainer));
        if (!first) continue;
        box.scrollTop += first.getBoundingClientRect().top - box.getBoundingClientRect().top - 40;
        box.setAttribute("data-found", "");
      }
    };
    const changes = new MutationObserver(mark);
    changes.observe(element, { childList: true, subtree: true, characterData: true });
    mark();
    return () => {
      changes.disconnect();
      CSS.highlights.delete(NAME);
      for (const box of element.querySelectorAll("[data-found]")) box.removeAttribute("data-found");
    };
  }, [root, text]);
}
