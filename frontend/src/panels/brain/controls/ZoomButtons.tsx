import { Minus, Plus, Scan } from "lucide-react";
import { IconButton } from "../../../components/Button";
import type { Body } from "../model/scene";
import { ZOOM_STEP } from "../sky/keyboard";
import type { Sky } from "../sky/Sky";

export function ZoomButtons({ sky, matches }: { sky: Sky | null; matches: readonly Body[] | null }) {
  const zoom = (factor: number) => sky?.rig.zoom(factor, undefined, 260);
  return (
    <div className="brain-zoom" data-covers="">
      <IconButton icon={Plus} label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
      <IconButton icon={Minus} label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
      {matches?.length ? (
        <IconButton icon={Scan} label="Fit the matches" onClick={() => sky?.guide.frame(matches)} />
      ) : (
        <IconButton icon={Scan} label="Fit the graph" onClick={() => sky?.guide.home()} />
      )}
    </div>
  );
}
