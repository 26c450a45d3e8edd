import { memo } from "react";
import { TIMELINE_HELP } from "../../shell/help/shortcuts";
import type { Kind } from "./timeline/lanes";
import { SIGNS } from "./timeline/marks";
import { KIND_LABELS } from "./wording";

const KINDS: readonly Kind[] = ["ok", "running", "error", "denied", "interrupted", "unknown"];

/** Decorative: put its name beside it. */
export function KindGlyph({ kind }: { kind: Kind }) {
  const sign = SIGNS[kind];
  return (
    <svg className="marks" width="14" height="14" viewBox="-7 -7 14 14" aria-hidden="true">
      <path
        className={sign ? "sign" : "bar"}
        data-kind={kind}
        d={sign ? `M0 0${sign}` : "M-5.5-4.5h11v9h-11z"}
      />
    </svg>
  );
}

export const Legend = memo(function Legend() {
  return (
    <footer className="flow-legend">
      <ul aria-label="Legend">
        {KINDS.map((kind) => (
          <li key={kind}>
            <KindGlyph kind={kind} />
            {KIND_LABELS[kind]}
          </li>
        ))}
      </ul>
      <p className="flow-hint">Wheel or pinch zooms · drag pans</p>
      <p id="timeline-keys">
        {TIMELINE_HELP.map(([keys, effect], index) => (
          <span key={keys}>
            {index > 0 && " · "}
            <kbd>{keys}</kbd> {effect}
          </span>
        ))}
      </p>
    </footer>
  );
});
