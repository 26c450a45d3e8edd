import { useEffect, useMemo, useState } from "react";
import { useSections } from "../../api/facets";
import type { Colouring } from "./model/colouring";
import { regionsOf, type Section } from "./model/regions";
import type { Scene } from "./model/scene";
import type { Space } from "./sky/content";
import type { Globe } from "./space/Globe";

const NO_SECTIONS: Section[] = [];

/** Loads the 3D layout while it is `wanted`, and lets go of it after. Until it is ready, `space` is null. */
export function useSpace(wanted: boolean, scene: Scene, colouring: Colouring | null) {
  const [globe, setGlobe] = useState<Globe | "failed" | null>(null);
  const { data, isPending } = useSections(wanted);

  useEffect(() => {
    if (!wanted) return;
    let made: Globe | undefined;
    let left = false;
    import("./space/Globe")
      .then((module) => {
        if (left) return;
        made = new module.Globe();
        setGlobe(made);
      })
      .catch(() => left || setGlobe("failed"));
    return () => {
      left = true;
      made?.destroy();
      setGlobe(null);
    };
  }, [wanted]);

  const ready = wanted && globe !== "failed" && !isPending ? globe : null;
  const sections = data?.sections ?? NO_SECTIONS;
  const space: Space | null = useMemo(
    () => ready && { globe: ready, regions: regionsOf(scene, sections, colouring) },
    [ready, scene, sections, colouring],
  );
  return { space, failed: wanted && globe === "failed" };
}
