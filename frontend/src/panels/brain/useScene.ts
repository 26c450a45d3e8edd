import { useMemo, useRef } from "react";
import type { Graph } from "../../api/types";
import { filterBodies } from "./model/filter";
import { type Body, buildScene } from "./model/scene";

/** The graph as bodies, with those that the legend leaves `shown` and the `matches` of the filter among them. */
export function useScene({ nodes, edges }: Graph, hidden: ReadonlySet<string>, query: string) {
  const core = useRef<string>(undefined);
  const scene = useMemo(() => {
    const built = buildScene(nodes, edges, core.current);
    core.current = built.core?.id;
    return built;
  }, [nodes, edges]);
  const shown: ReadonlySet<Body> = useMemo(
    () => new Set(scene.bodies.filter((body) => !hidden.has(body.node.group))),
    [scene, hidden],
  );
  const matches = useMemo(() => filterBodies([...shown], query), [shown, query]);
  const lit: ReadonlySet<Body> | null = useMemo(() => matches && new Set(matches), [matches]);
  return { scene, shown, matches, lit };
}
