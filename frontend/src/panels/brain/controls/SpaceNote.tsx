import { useStore } from "../../../store";
import type { Globe } from "../space/Globe";

const TROUBLES = {
  ready: null,
  missing: "This browser has no WebGL 2, so 3D is drawn without it. A large vault will turn slowly.",
  lost: "The WebGL context was lost, so 3D is drawn without it until it returns.",
};

/** Says why 3D is not there yet, or not at its best. */
export function SpaceNote({ globe, failed }: { globe: Globe | undefined; failed: boolean }) {
  return (
    <div role="status">
      {failed && (
        <p className="brain-notice">3D did not load, so this is Rings. Reload the page to try again.</p>
      )}
      {globe ? <Trouble globe={globe} /> : !failed && <p className="brain-note">Loading 3D…</p>}
    </div>
  );
}

function Trouble({ globe }: { globe: Globe }) {
  const trouble = TROUBLES[useStore(globe.graphics)];
  return trouble && <p className="brain-notice">{trouble}</p>;
}
