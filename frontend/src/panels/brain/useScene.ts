import { useMemo, useRef } from "react";
import type { Graph } from "../../api/types";
import { filterBodies } from "./model/filter";
import { type Body, buildScene } from "./model/scene";

type Ids = readonly string[] | null;

/**
 * The graph as bodies, with those that the legend leaves `shown` and the `matches` of the filter among them.
 * What is `lit` is the ids in `live`, else the matches, else the ids in `kept`.
 */
export function useScene(
  { nodes, edges }: Graph,
  hidden: ReadonlySet<string>,
  query: string,
  { live, kept }: { live: Ids; kept: Ids },
) {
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
  const lit: ReadonlySet<Body> | null = useMemo(() => {
    const ids = live ?? (matches ? null : kept);
    const bodies =
      ids?.flatMap((id) => scene.byId.get(id) ?? []).filter((body) => shown.has(body)) ?? matches;
    return bodies && new Set(bodies);
  }, [scene, shown, matches, live, kept]);
  return { scene, shown, matches, lit };
}
