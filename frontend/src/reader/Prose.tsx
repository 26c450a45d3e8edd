import "./prose.css";
import "./blocks.css";
import { useLayoutEffect, useRef } from "react";
import { showBlocks } from "./blocks";
import { cjkLanguage } from "./language";

interface ProseProps {
  /** Only HTML that the server has sanitised. */
  html: string;
  /** Shown by the caller, so an opening heading that repeats it is hidden. */
  title?: string;
  className?: string;
}

export function Prose({ html, title, className = "" }: ProseProps) {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = container.current;
    if (element === null) return;
    showBlocks(element, html, (fresh) => prepare(fresh, title));
    element.lang = cjkLanguage(element.textContent ?? "") ?? document.documentElement.lang;
  }, [html, title]);
  return <div ref={container} className={`prose ${className}`} />;
}

const plain = (text: string | null | undefined) => text?.trim().toLowerCase();

function prepare(fresh: DocumentFragment, title: string | undefined): void {
  const first = fresh.firstElementChild;
  if (first?.matches("h1:not(:has(a, img))") && plain(first.textContent) === plain(title)) {
    first.setAttribute("hidden", "");
  }
  // These scroll sideways, which a keyboard can do only from within.
  for (const block of fresh.querySelectorAll("pre, .table-wrap")) block.setAttribute("tabindex", "0");
  for (const box of fresh.querySelectorAll("input")) box.setAttribute("aria-label", "Done");
  for (const image of fresh.querySelectorAll("img:not([alt])")) image.setAttribute("alt", "");
}
