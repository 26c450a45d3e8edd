import { useMemo } from "react";
import { findNode } from "../../api/graph";
import type { Body, Scene } from "./model/scene";
import { neighbourhood, shortestPath } from "./model/walk";
import type { BrainRoute } from "./useBrainRoute";

export type Walked = ReturnType<typeof useWalk>;

/** The body that a path or an id names. */
export function useNamed(scene: Scene, name: string | null): Body | null {
  return useMemo(() => {
    const node =
      name === null
        ? undefined
        : findNode(
            scene.bodies.map((body) => body.node),
            name,
          );
    return (node && scene.byId.get(node.id)) ?? null;
  }, [scene, name]);
}

/** The neighbourhood or path that the address asks for. It goes only by bodies that are shown. */
export function useWalk(scene: Scene, shown: ReadonlySet<Body>, { from, to, hops }: BrainRoute["walk"]) {
  const origin = useNamed(scene, from);
  const goal = useNamed(scene, to);
  return useMemo(() => {
    const path = origin && goal && shortestPath(origin, goal, shown);
    const barred = path?.trail.length === 0 && origin && goal && shown.size < scene.bodies.length;
    return {
      origin,
      goal,
      walk: origin && hops ? neighbourhood(origin, hops, shown) : path,
      /** There would be a path, but for what the legend hides. */
      barred: barred ? shortestPath(origin, goal, new Set(scene.bodies)).trail.length > 0 : false,
    };
  }, [scene, shown, origin, goal, hops]);
}
