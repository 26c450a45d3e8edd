import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { useTheme } from "../../design/theme";
import { useGroupColor } from "../../design/useGroupColor";
import { useFaces } from "../../faces/useFaces";
import { editedFiles } from "../../live/edits";
import { readLook } from "./paint/look";
import { pulse } from "./paint/pulse";
import type { Content } from "./sky/content";
import { followKeyboard } from "./sky/keyboard";
import { prefersStillness } from "./sky/motion";
import { followPointer } from "./sky/pointer";
import { Sky } from "./sky/Sky";
import { measureStage, watchStage } from "./sky/stage";

/** A checkout that touches more files than this is not somebody editing. */
const MAX_PULSES = 40;

/** Runs a `Sky` on the elements that take the returned refs, and keeps it equal to `given`, while `active`. */
export function useSky(given: Omit<Content, "look">, active = true, past = false) {
  const root = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const [sky, setSky] = useState<Sky | null>(null);
  const { theme } = useTheme();
  const groupColor = useGroupColor();
  const face = useFaces();
  const look = useMemo(() => readLook(theme, groupColor, face, past), [theme, groupColor, face, past]);
  const content = { ...given, look };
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

  useLayoutEffect(() => {
    if (!sky || past) return;
    return editedFiles.subscribe(() => {
      const paths = editedFiles.get();
      if (paths.length <= MAX_PULSES) sky.addOverlay(pulse(paths, prefersStillness()));
    });
  }, [sky, past]);

  return { sky: active ? sky : null, root, canvas, overlay };
}
