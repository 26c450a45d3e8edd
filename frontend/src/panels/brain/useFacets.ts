import { useMemo } from "react";
import { useCommunities, useDates } from "../../api/facets";
import { useNoteUse } from "../../api/use";
import { useTheme } from "../../design/theme";
import { serverNow } from "../../time/clock";
import { type Band, byAge, byCommunity, byFolder, byType, byUse, type Scheme } from "./model/bands";
import { colourBands } from "./model/colouring";
import type { Scene } from "./model/scene";

export type Facets = ReturnType<typeof useFacets>;

/** Sorts and colours the scene by a scheme, fetching only what that needs. The table needs dates and use as well. */
export function useFacets(scene: Scene, scheme: Scheme, table: boolean) {
  const { theme } = useTheme();
  const queries = {
    type: null,
    folder: null,
    community: useCommunities(scheme === "community"),
    age: useDates(table || scheme === "age"),
    use: useNoteUse(table || scheme === "use"),
  };
  const [dated, used] = [queries.age.data?.dates, queries.use.data?.notes];
  const dates = useMemo(() => dated && new Map(Object.entries(dated)), [dated]);
  const use = useMemo(() => used && new Map(used.map((note) => [note.id, note])), [used]);
  // Each is passed on only under its own scheme, so that news of one does not repaint another.
  const communities = scheme === "community" ? queries.community.data?.communities : undefined;
  const [ages, uses] = [scheme === "age" ? dates : undefined, scheme === "use" ? use : undefined];

  const bands = useMemo((): Band[] | null => {
    if (communities) return byCommunity(scene, communities);
    if (ages) return byAge(scene, ages, serverNow());
    if (uses) return byUse(scene, uses);
    return scheme === "folder" ? byFolder(scene) : scheme === "type" ? byType(scene) : null;
  }, [scene, scheme, communities, ages, uses]);
  const colouring = useMemo(
    () => (bands && scheme !== "type" ? colourBands(scheme, bands, theme) : null),
    [scheme, bands, theme],
  );
  const wanted = [queries[scheme], ...(table ? [queries.age, queries.use] : [])];
  /** `bands` is null while they are on their way, and `failed` is a query that brought nothing. */
  return {
    bands,
    colouring,
    dates,
    use,
    failed: wanted.find((query) => query?.error && !query.data) ?? null,
  };
}
