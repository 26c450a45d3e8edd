import { useMemo } from "react";
import { useGraph } from "../api/graph";
import { groupColors } from "./palette";
import { useTheme } from "./theme";

/** A group's colour in this vault and theme. The function changes only when the groups or the theme do. */
export function useGroupColor(): (group: string) => string {
  const nodes = useGraph().data?.nodes;
  const { theme } = useTheme();
  const groups = useMemo(() => [...new Set(nodes?.map((node) => node.group))].sort().join("\0"), [nodes]);
  return useMemo(() => groupColors(groups ? groups.split("\0") : [], theme), [groups, theme]);
}
