import { Ellipsis, Search, SlidersHorizontal } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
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
import { SEARCH_KEYS } from "./help/shortcuts";
import { Menu } from "./Menu";
import { layRail } from "./rail";
import { usePhone } from "./usePhone";

const PANELS_IN_BAR = 3;
const STATUS = "status";
const LINKED = PANELS.filter((panel) => panel.id !== NEEDS);
const IN_RAIL = LINKED.filter((panel) => panel.id !== STATUS);
const BAR = { groups: [LINKED.slice(0, PANELS_IN_BAR)], more: LINKED.slice(PANELS_IN_BAR) };

/** A rail on a desktop, and a bar on a phone. The panels that it has no room for are under More. */
export function Navigation({ current }: { current: string }) {
  const phone = usePhone();
  const [menu, setMenu] = useState<"More" | "Settings" | null>(null);
  const [list, height] = useHeight();
  const connection = useConnection();
  const warnings = useWarningCount();
  const { groups, more } = phone ? BAR : layRail(IN_RAIL, height);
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
        title={phone ? undefined : `Search (${SEARCH_KEYS})`}
        onClick={() => paletteOpen.set(true)}
      >
        <Search />
        Search
      </button>
      <NeedsButton current={current === NEEDS} />
      <div className="nav-panels" ref={list}>
        {groups.map((group) => (
          <div key={group[0]?.id} className="nav-group">
            {group.map((panel) => (
              <PanelLink key={panel.id} panel={panel} current={current} />
            ))}
          </div>
        ))}
        {more.length > 0 && (
          <button
            type="button"
            className="nav-item"
            aria-haspopup="dialog"
            aria-current={more.some((panel) => panel.id === current) || undefined}
            onClick={() => setMenu("More")}
          >
            <Ellipsis />
            More
            {phone && badge}
          </button>
        )}
      </div>
      {!phone && (
        <>
          <a className="nav-item" href={href(STATUS)} aria-current={current === STATUS ? "page" : undefined}>
            <ConnectionMark connection={connection} />
            <span className="visually-hidden">Status: </span>
            {CONNECTION_LABELS[connection]}
            {badge}
          </a>
          <button
            type="button"
            className="nav-item"
            aria-haspopup="dialog"
            onClick={() => setMenu("Settings")}
          >
            <SlidersHorizontal />
            Settings
          </button>
        </>
      )}
      {menu && (
        <Menu title={menu} onClose={() => setMenu(null)}>
          {(menu === "More" ? more : []).map((panel) => (
            <a key={panel.id} className="nav-item card" href={href(panel.id)} onClick={() => setMenu(null)}>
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

function useHeight() {
  const element = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setHeight(element.current?.clientHeight ?? 0);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, height] as const;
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
