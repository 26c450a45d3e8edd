import { useStore } from "../../../store";
import type { Sky } from "../sky/Sky";

const NOTES = {
  ready: null,
  computing: "Settling…",
  failed: "The layout did not run. Reload the page to try again.",
};

export function LayoutNote({ sky }: { sky: Sky }) {
  const note = NOTES[useStore(sky.layoutState)];
  return <div role="status">{note && <p className="brain-note">{note}</p>}</div>;
}
