import { useLayoutEffect, useRef, useState } from "react";
import type { Content } from "./content";
import { followKeyboard } from "./keyboard";
import { followPointer } from "./pointer";
import { Sky } from "./Sky";
import { measureStage, watchStage } from "./stage";

/**
 * Runs a `Sky` on the elements that take the returned refs, and keeps it equal to `content`, while `active`.
 * A guest's page uses it too, so it must ask nothing of the API.
 */
export function useCanvas(content: Content, active = true) {
  const root = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const [sky, setSky] = useState<Sky | null>(null);
  const latest = useRef(content);

  // After every render, since the controls that lie over the sky may have changed too.
  useLayoutEffect(() => {
    latest.current = content;
    if (root.current && active) sky?.update(content, measureStage(root.current));
  });

  useLayoutEffect(() => {
    const element = root.current;
    if (!active || !element || !canvas.current || !overlay.current) return;
    const made = new Sky(canvas.current, overlay.current, latest.current, measureStage(element));
    const life = new AbortController();
    followPointer(canvas.current, made, life.signal);
    followKeyboard(canvas.current, made, life.signal);
    watchStage(element, () => made.update(latest.current, measureStage(element)), life.signal);
    document.fonts.addEventListener("loadingdone", () => made.reletter(), { signal: life.signal });
    setSky(made);
    return () => {
      life.abort();
      made.destroy();
      setSky(null);
    };
  }, [active]);

  return { sky: active ? sky : null, root, canvas, overlay };
}
