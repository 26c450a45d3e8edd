const MARK = "anchored";
/** Begins an anchor that names a place by its words. */
const WORDS = ":~:";

/** Scrolls to the heading, block or footnote that `anchor` names and marks it. False if the note has none such. */
export function showAnchor(scroller: HTMLElement, anchor: string | null): boolean {
  const found = markAnchor(scroller, anchor);
  if (found === undefined) return false;
  for (let fold = found.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
  // Not scrollIntoView, which would also scroll the panes around the reader.
  const offset = found.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  scroller.scrollTop = found.hidden ? 0 : scroller.scrollTop + offset - 28;
  return true;
}

export function markAnchor(scroller: HTMLElement, anchor: string | null): HTMLElement | undefined {
  for (const marked of scroller.querySelectorAll(`.${MARK}`)) marked.classList.remove(MARK);
  if (anchor === null) return undefined;
  const matches = [...scroller.querySelectorAll<HTMLElement>("[data-anchor]")].filter(
    (element) => element.dataset.anchor === anchor,
  );
  // An embedded note may repeat one of this note's headings.
  const found = anchor.startsWith(WORDS)
    ? withWords(scroller, anchor.slice(WORDS.length))
    : (matches.find((element) => !element.closest(".embed-body")) ?? matches[0]);
  found?.classList.add(MARK);
  return found;
}

/** A broken link that has the words, else any link, else the innermost block. */
function withWords(scroller: HTMLElement, words: string): HTMLElement | undefined {
  for (const kind of [".unresolved, .missing", "a.wikilink", "p, li, td, th, pre, h1, h2, h3, h4, h5, h6"]) {
    const holders = [...scroller.querySelectorAll<HTMLElement>(`.note-body :is(${kind})`)].filter(
      (element) => element.textContent?.includes(words) && !element.closest(".embed-body"),
    );
    const found =
      holders.find((element) => element.textContent === words) ??
      holders.find((element, at) => !element.contains(holders[at + 1] ?? null));
    if (found) return found;
  }
  return undefined;
}
