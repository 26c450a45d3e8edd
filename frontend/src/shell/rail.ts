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

const groupOf = (id: string) => GROUPS.find((ids) => ids.includes(id)) ?? GROUPS.at(-1);

function grouped<Item extends { id: string }>(panels: Item[]): Item[][] {
  return GROUPS.map((ids) =>
    panels.filter(({ id }) => groupOf(id) === ids).sort((a, b) => placeIn(ids, a.id) - placeIn(ids, b.id)),
  ).filter((group) => group.length > 0);
}

export function layRail<Item extends { id: string }>(
  panels: readonly Item[],
  height: number,
): { groups: Item[][]; more: Item[] } {
  const ranked = [...panels].sort((a, b) => placeIn(BY_USE, a.id) - placeIn(BY_USE, b.id));
  for (let shown = ranked.length; ; shown--) {
    const [groups, more] = [grouped(ranked.slice(0, shown)), ranked.slice(shown)];
    const items = more.length > 0 ? shown + 1 : shown;
    if (shown === 0 || items * ITEM_PX + groups.length * RULE_PX <= height) return { groups, more };
  }
}
