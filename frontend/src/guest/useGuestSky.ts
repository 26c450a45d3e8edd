import { useLayoutEffect, useRef, useState } from "react";
import type { Content } from "../panels/brain/sky/content";
import { followKeyboard } from "../panels/brain/sky/keyboard";
import { followPointer } from "../panels/brain/sky/pointer";
import { Sky } from "../panels/brain/sky/Sky";
import { measureStage, watchStage } from "../panels/brain/sky/stage";

/** As the dashboard's `useSky`, which would ask the owner's API for colours and faces. */
export function useGuestSky(content: Content) {
  const root = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const [sky, setSky] = useState<Sky | null>(null);
  const latest = useRef(content);

  useLayoutEffect(() => {
    latest.current = content;
    if (root.current) sky?.update(content, measureStage(root.current));
  });

  useLayoutEffect(() => {
    const element = root.current;
    if (!element || !canvas.current || !overlay.current) return;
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
    };
  }, []);

  return { sky, root, canvas, overlay };
}
