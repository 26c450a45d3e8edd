import { useMemo, useRef } from "react";
import type { Graph } from "../../api/types";
import type { Colouring } from "./model/colouring";
import { filterBodies } from "./model/filter";
import { type Body, buildScene, type Scene } from "./model/scene";
import type { Walk } from "./model/walk";

type Ids = readonly string[] | null;

interface LitIds {
  live: Ids;
  kept: Ids;
}

export function useBodies({ nodes, edges }: Graph): Scene {
  const core = useRef<string>(undefined);
  return useMemo(() => {
    const built = buildScene(nodes, edges, core.current);
    core.current = built.core?.id;
    return built;
  }, [nodes, edges]);
}

/** The bodies that the legend leaves. `hidden` holds groups, and the keys of tints. */
export function useShown(scene: Scene, hidden: ReadonlySet<string>, colouring: Colouring | null) {
  return useMemo((): ReadonlySet<Body> => {
    const keysOf = (body: Body) => [body.node.group, colouring?.of.get(body)?.key ?? body.node.group];
    return new Set(scene.bodies.filter((body) => !keysOf(body).some((key) => hidden.has(key))));
  }, [scene, hidden, colouring]);
}

/**
 * The `matches` of the filter, and what is `lit`: the ids in `live`, else the matches, else the ids in `kept`.
 * A walk narrows all but `live` to itself, and with none of them it is what is lit.
 */
export function useLit(
  scene: Scene,
  shown: ReadonlySet<Body>,
  query: string,
  { live, kept }: LitIds,
  walk: Walk | null,
) {
  const within = useMemo(
    () => (walk ? new Set([...shown].filter((body) => walk.hops.has(body))) : shown),
    [shown, walk],
  );
  const matches = useMemo(() => filterBodies([...within], query), [within, query]);
  const lit: ReadonlySet<Body> | null = useMemo(() => {
    const ids = live ?? (matches ? null : kept);
    const among = live ? shown : within;
    const bodies =
      ids?.flatMap((id) => scene.byId.get(id) ?? []).filter((body) => among.has(body)) ?? matches;
    if (bodies) return new Set(bodies);
    return within === shown ? null : within;
  }, [scene, shown, within, matches, live, kept]);
  return { matches, lit };
}

/** All three, for a sky that has no colours or walks. */
export function useScene(graph: Graph, hidden: ReadonlySet<string>, query: string, lights: LitIds) {
  const scene = useBodies(graph);
  const shown = useShown(scene, hidden, null);
  return { scene, shown, ...useLit(scene, shown, query, lights, null) };
}
