import { type KeyboardEvent, useEffect, useState } from "react";
import { isComposing } from "../components/composing";
import { optionId } from "./Results";
import type { Option, Section } from "./section";

/** Which option Enter would choose: the first, until the person moves to another. */
export function useCursor(sections: readonly Section[], onChoose: (option: Option) => void) {
  const [pointed, point] = useState<string | null>(null);
  const [entered, setEntered] = useState(false);
  const rows = sections.flatMap((section) =>
    section.options.map((option) => ({ id: optionId(section, option), option, section })),
  );
  const moved = rows.find((row) => row.id === pointed);
  const active = moved ?? rows[0];
  // An Enter that outruns the server is meant for the first of the hits to come.
  const waiting = !moved && sections.find((section) => section.stale || section === active?.section)?.stale;

  useEffect(() => {
    if (!entered || waiting) return;
    setEntered(false);
    if (active) onChoose(active.option);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter") setEntered(true);
    else if (active && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      const next = rows.at((rows.indexOf(active) + (event.key === "ArrowDown" ? 1 : -1)) % rows.length);
      point(next?.id ?? null);
      document.getElementById(next?.id ?? "")?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  }

  function reset(): void {
    point(null);
    setEntered(false);
  }

  return { activeId: active?.id, point, reset, onKeyDown };
}
