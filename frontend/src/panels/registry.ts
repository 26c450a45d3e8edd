import {
  Bell,
  BookMarked,
  CalendarClock,
  ChartColumn,
  ChartNoAxesGantt,
  Gauge,
  Ghost,
  HeartPulse,
  Inbox,
  type LucideIcon,
  MessageCircleQuestionMark,
  Orbit,
  Radar,
  ScrollText,
  Server,
  Share2,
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

/**
 * In the order of a phone's navigation; `shell/rail.ts` groups them for a desktop's.
 * A panel fills the shell's main area, and reads its own route.
 */
export const PANELS: readonly Panel[] = [
  panel("brain", "Brain", Orbit, () => import("./brain/BrainPanel")),
  panel("ask", "Ask", MessageCircleQuestionMark, () => import("./ask/AskPanel")),
  panel("agents", "Agents", Radar, () => import("./agents/AgentsPanel")),
  panel("sessions", "Sessions", ScrollText, () => import("./sessions/SessionsPanel")),
  panel("flows", "Flows", ChartNoAxesGantt, () => import("./flows/FlowsPanel")),
  panel("memory", "Memory", BookMarked, () => import("./memory/MemoryPanel")),
  panel("projects", "Projects", SquareKanban, () => import("./projects/ProjectsPanel")),
  panel("crons", "Crons", CalendarClock, () => import("./crons/CronsPanel")),
  panel("inbox", "Inbox", Inbox, () => import("./inbox/InboxPanel")),
  panel("health", "Health", HeartPulse, () => import("./health/HealthPanel")),
  panel("stats", "Stats", ChartColumn, () => import("./stats/StatsPanel")),
  panel("hosts", "Hosts", Server, () => import("./hosts/HostsPanel")),
  panel("shares", "Shares", Share2, () => import("./shares/SharesPanel")),
  panel("icons", "Icons", Ghost, () => import("./icons/IconsPanel")),
  panel("needs", "Needs me", Bell, () => import("./needs/NeedsPanel")),
  panel("status", "Status", Gauge, () => import("./status/StatusPanel")),
];
