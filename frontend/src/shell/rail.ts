/** Which panels the desktop's rail shows, and in what groups. */

/** What you know, what the agents do, and the server. A panel that is not named joins the last. */
const GROUPS = [
  ["brain", "ask", "inbox", "memory", "health", "shares"],
  ["agents", "sessions", "flows", "projects", "crons"],
  ["stats", "hosts", "icons"],
];
/** The last of these are the first to move under More, after any that is not named. */
const BY_USE = "brain ask agents sessions crons flows projects memory inbox stats hosts health".split(" ");

/** These two are in shell.css as well. */
const ITEM_PX = 44;
const RULE_PX = 9;

const placeIn = (list: string[], id: string) => (list.includes(id) ? list.indexOf(id) : list.length);

export function layRail<Item extends { id: string }>(
  panels: readonly Item[],
  height: number,
): { groups: Item[][]; more: Item[] } {
  const room = Math.floor((height - GROUPS.length * RULE_PX) / ITEM_PX);
  const ranked = [...panels].sort((a, b) => placeIn(BY_USE, a.id) - placeIn(BY_USE, b.id));
  // More takes a place of its own.
  const more = ranked.length > room ? ranked.slice(Math.max(room - 1, 0)) : [];
  const groupOf = ({ id }: Item) => GROUPS.find((ids) => ids.includes(id)) ?? GROUPS.at(-1);
  const groups = GROUPS.map((ids) =>
    panels
      .filter((panel) => groupOf(panel) === ids && !more.includes(panel))
      .sort((a, b) => placeIn(ids, a.id) - placeIn(ids, b.id)),
  );
  return { groups: groups.filter((group) => group.length > 0), more };
}
