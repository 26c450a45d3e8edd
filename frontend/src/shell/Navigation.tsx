import { Ellipsis, Search, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { useGraph } from "../api/graph";
import { useStatus } from "../api/status";
import { count } from "../components/count";
import { Mark } from "../design/Mark";
import { CONNECTION_LABELS, ConnectionMark } from "../live/ConnectionMark";
import { useConnection } from "../live/connection";
import { NEEDS, NeedsButton } from "../needs/NeedsButton";
import { paletteOpen } from "../palette/state";
import { PANELS, type Panel } from "../panels/registry";
import { href } from "../routing";
import { HOME_PANEL } from "../routing/route";
import { Menu } from "./Menu";
import { usePhone } from "./usePhone";

const PANELS_IN_BAR = 3;
const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl+K";
const STATUS = "status";
const LINKED = PANELS.filter((panel) => panel.id !== NEEDS);

/** A rail on a desktop. On a phone, a bar with the first panels, and the rest under More. */
export function Navigation({ current }: { current: string }) {
  const phone = usePhone();
  const [menuOpen, setMenuOpen] = useState(false);
  const connection = useConnection();
  const warnings = useWarningCount();
  const listed = phone ? LINKED.slice(0, PANELS_IN_BAR) : LINKED.filter((panel) => panel.id !== STATUS);
  const overflow = phone ? LINKED.slice(PANELS_IN_BAR) : [];
  const badge = warnings > 0 && (
    <span className="nav-badge" title={count(warnings, "warning")}>
      {warnings > 99 ? "99+" : warnings}
      <span className="visually-hidden">{warnings === 1 ? " warning" : " warnings"}</span>
    </span>
  );

  return (
    <nav className="nav" aria-label="Panels">
      {!phone && (
        <a className="nav-mark" href={href(HOME_PANEL)} aria-label="Armillary">
          <Mark />
        </a>
      )}
      <button
        type="button"
        className="nav-item"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => paletteOpen.set(true)}
      >
        <Search />
        Search
        {!phone && (
          <span className="nav-shortcut" aria-hidden="true">
            {SHORTCUT}
          </span>
        )}
      </button>
      <NeedsButton current={current === NEEDS} />
      <div className="nav-panels">
        {listed.map((panel) => (
          <PanelLink key={panel.id} panel={panel} current={current} />
        ))}
      </div>
      {!phone && (
        <a className="nav-item" href={href(STATUS)} aria-current={current === STATUS ? "page" : undefined}>
          <ConnectionMark connection={connection} />
          <span className="visually-hidden">Status: </span>
          {CONNECTION_LABELS[connection]}
          {badge}
        </a>
      )}
      <button
        type="button"
        className="nav-item"
        aria-haspopup="dialog"
        aria-current={overflow.some((panel) => panel.id === current) || undefined}
        onClick={() => setMenuOpen(true)}
      >
        {phone ? <Ellipsis /> : <SlidersHorizontal />}
        {phone ? "More" : "Settings"}
        {phone && badge}
      </button>
      {menuOpen && (
        <Menu title={phone ? "More" : "Settings"} onClose={() => setMenuOpen(false)}>
          {overflow.map((panel) => (
            <a
              key={panel.id}
              className="nav-item card"
              href={href(panel.id)}
              onClick={() => setMenuOpen(false)}
            >
              <panel.icon />
              {panel.label}
              {panel.id === STATUS && badge}
            </a>
          ))}
        </Menu>
      )}
    </nav>
  );
}

function PanelLink({ panel, current }: { panel: Panel; current: string }) {
  return (
    <a className="nav-item" href={href(panel.id)} aria-current={panel.id === current ? "page" : undefined}>
      <panel.icon />
      {panel.label}
    </a>
  );
}

function useWarningCount(): number {
  const aboutNotes = useGraph().data?.warnings.length ?? 0;
  const servicesDown = useStatus().data?.services.filter((service) => !service.healthy).length ?? 0;
  return aboutNotes + servicesDown;
}
