import {
  ChartNoAxesGantt,
  Gauge,
  Ghost,
  Inbox,
  type LucideIcon,
  Orbit,
  Radar,
  Server,
  SquareKanban,
} from "lucide-react";
import { type ComponentType, lazy } from "react";

export interface Panel {
  /** The first segment of its address. */
  id: string;
  label: string;
  icon: LucideIcon;
  View: ComponentType;
}

function panel(
  id: string,
  label: string,
  icon: LucideIcon,
  load: () => Promise<{ default: ComponentType }>,
): Panel {
  return { id, label, icon, View: lazy(load) };
}

/** In the order of the navigation. A panel fills the shell's main area, and reads its own route. */
export const PANELS: readonly Panel[] = [
  panel("brain", "Brain", Orbit, () => import("./brain/BrainPanel")),
  panel("agents", "Agents", Radar, () => import("./agents/AgentsPanel")),
  panel("flows", "Flows", ChartNoAxesGantt, () => import("./flows/FlowsPanel")),
  panel("projects", "Projects", SquareKanban, () => import("./projects/ProjectsPanel")),
  panel("inbox", "Inbox", Inbox, () => import("./inbox/InboxPanel")),
  panel("hosts", "Hosts", Server, () => import("./hosts/HostsPanel")),
  panel("icons", "Icons", Ghost, () => import("./icons/IconsPanel")),
  panel("status", "Status", Gauge, () => import("./status/StatusPanel")),
];
