import "../panels/brain/brain.css";
import { useEffect, useMemo } from "react";
import { useTheme } from "../design/theme";
import { defaultFace } from "../faces/faces";
import { KeyHelp } from "../panels/brain/controls/KeyHelp";
import { Tooltip } from "../panels/brain/controls/Tooltip";
import { ZoomButtons } from "../panels/brain/controls/ZoomButtons";
import { type Body, buildScene } from "../panels/brain/model/scene";
import { readLook } from "../panels/brain/paint/look";
import { useCanvas } from "../panels/brain/sky/useCanvas";
import { navigate } from "../routing";
import { noteHref, type Shared } from "./link";

interface GuestSkyProps {
  shared: Shared;
  open: string | null;
  hits: readonly { path: string }[] | undefined;
  color: (group: string) => string;
}

/** The shared notes on their rings. */
export default function GuestSky({ shared, open, hits, color }: GuestSkyProps) {
  const { theme } = useTheme();
  const scene = useMemo(() => buildScene(shared.nodes, shared.edges), [shared.nodes, shared.edges]);
  const look = useMemo(() => readLook(theme, color, defaultFace), [theme, color]);
  const shown = useMemo(() => new Set(scene.bodies), [scene]);
  const lit = useMemo(
    () => (hits ? new Set(hits.flatMap(({ path }) => scene.byId.get(path) ?? [])) : null),
    [scene, hits],
  );
  const selected = (open && scene.byId.get(open)) || null;
  const onChoose = (body: Body | null) => body && navigate(noteHref(body.id));
  const { sky, root, canvas, overlay } = useCanvas({
    scene,
    layout: "rings",
    look,
    shown,
    lit,
    selected,
    onChoose,
  });

  // Beside a note the sky is narrow, and would be left cut off around the selection.
  // biome-ignore lint/correctness/useExhaustiveDependencies: each note that is opened fits it again
  useEffect(() => void sky?.guide.home(), [sky, open]);

  return (
    <div ref={root} className="brain">
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the role hands the arrow keys to the page */}
      <canvas
        ref={canvas}
        className="brain-sky"
        role="application"
        aria-label="Graph of the shared notes"
        aria-describedby="brain-keys"
        tabIndex={0}
      />
      <canvas ref={overlay} className="brain-overlay" hidden />
      <KeyHelp id="brain-keys" turns={false} />
      <ZoomButtons sky={sky} matches={lit && [...lit]} />
      {sky && <Tooltip sky={sky} />}
    </div>
  );
}
