import { useEffect, useMemo } from "react";
import { useTheme } from "../../design/theme";
import { useGroupColor } from "../../design/useGroupColor";
import { useFaces } from "../../faces/useFaces";
import { editedFiles } from "../../live/edits";
import { readLook } from "./paint/look";
import { pulse } from "./paint/pulse";
import type { Content } from "./sky/content";
import { prefersStillness } from "./sky/motion";
import { useCanvas } from "./sky/useCanvas";

/** A checkout that touches more files than this is not somebody editing. */
const MAX_PULSES = 40;

/** The owner's sky: `useCanvas` with their colours and faces, and a pulse for each edit. */
export function useSky(given: Omit<Content, "look">, active = true, past = false) {
  const { theme } = useTheme();
  const groupColor = useGroupColor();
  const face = useFaces();
  const look = useMemo(() => readLook(theme, groupColor, face, past), [theme, groupColor, face, past]);
  const canvas = useCanvas({ ...given, look }, active);
  const { sky } = canvas;

  useEffect(() => {
    if (!sky || past) return;
    return editedFiles.subscribe(() => {
      const paths = editedFiles.get();
      if (paths.length <= MAX_PULSES) sky.addOverlay(pulse(paths, prefersStillness()));
    });
  }, [sky, past]);

  return canvas;
}
