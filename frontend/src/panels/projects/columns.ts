import type { GraphNode } from "../../api/types";
import { groupBy } from "../../groupBy";

/** In the order of the board: work in hand first, and finished work last. */
const STAGES = {
  active: [
    "active",
    "in progress",
    "doing",
    "now",
    "current",
    "ongoing",
    "started",
    "wip",
    "review",
    "进行中",
  ],
  waiting: ["blocked", "waiting"],
  planned: [
    "next",
    "planned",
    "planning",
    "todo",
    "to do",
    "soon",
    "backlog",
    "idea",
    "draft",
    "someday",
    "计划中",
  ],
  paused: ["paused", "on hold", "dormant", "inactive", "暂停"],
  other: [],
  done: ["done", "complete", "completed", "finished", "shipped", "published", "released", "已完成"],
  dropped: ["archived", "cancelled", "canceled", "dropped", "abandoned", "已归档"],
  none: [""],
} satisfies Record<string, string[]>;

export type Stage = keyof typeof STAGES;

export interface Column {
  /** In lower case, with spaces for hyphens. Empty for projects that have none. */
  status: string;
  stage: Stage;
  projects: GraphNode[];
}

const ORDER = Object.keys(STAGES) as Stage[];
const wordsOf = (stage: Stage): string[] => STAGES[stage];
const statusOf = (node: GraphNode) =>
  (node.status ?? "")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

/** One column for each status in use, with the most lately updated project first. */
export function projectColumns(nodes: readonly GraphNode[]): Column[] {
  const projects = nodes
    .filter((node) => node.type === "project")
    .sort((a, b) => (b.updated ?? "").localeCompare(a.updated ?? "") || a.title.localeCompare(b.title));
  const place = ({ stage, status }: Column) => ORDER.indexOf(stage) * 100 + wordsOf(stage).indexOf(status);
  return [...groupBy(projects, statusOf)]
    .map(([status, members]) => ({
      status,
      stage: ORDER.find((stage) => wordsOf(stage).includes(status)) ?? "other",
      projects: members,
    }))
    .sort((a, b) => place(a) - place(b) || a.status.localeCompare(b.status));
}
