import { groupBy } from "../../../groupBy";
import { type Band, capBands, listedBands } from "./bands";
import type { Colouring } from "./colouring";
import { groupName } from "./groups";
import type { Scene } from "./scene";

export interface Section {
  name: string;
  path: string;
  nodes: readonly string[];
}

const MAX_REGIONS = 40;

/**
 * What 3D keeps together: the folders or communities while they give the colours, else the sections of each
 * MEMORY.md and the groups of what those leave out. The core is in none.
 */
export function regionsOf(scene: Scene, sections: readonly Section[], colouring: Colouring | null): Band[] {
  const own = colouring?.scheme === "folder" || colouring?.scheme === "community";
  const bands = (own ? colouring.tints : sectionsAndGroups(scene, sections))
    .map((band) => ({ ...band, members: band.members.filter((body) => body !== scene.core) }))
    .filter((band) => band.members.length > 0)
    .sort((a, b) => b.members.length - a.members.length || (a.key < b.key ? -1 : 1));
  return capBands(bands, MAX_REGIONS, "region:others");
}

function sectionsAndGroups(scene: Scene, sections: readonly Section[]): Band[] {
  const namesakes = groupBy(sections, ({ name }) => name);
  const lists = sections.map(({ name, path, nodes }) => {
    const folder = path
      .split("/")
      .slice(0, -1)
      .findLast((part) => part !== "memory");
    const shared = folder && namesakes.get(name)?.length !== 1;
    return { id: `${path}#${name}`, name: shared ? `${name} · ${folder}` : name, nodes };
  });
  const listed = listedBands(scene, "section", lists);
  const placed = new Set(listed.flatMap((band) => band.members));
  const groups = Array.from(scene.groups, ([key, members]) => ({
    key,
    name: groupName(key),
    members: members.filter((body) => !placed.has(body)),
  }));
  return [...listed, ...groups];
}
