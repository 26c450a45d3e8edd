import { type QueryClient, queryOptions } from "@tanstack/react-query";
import { refresh } from "./refresh";

interface Source<Data, Change> {
  key: string;
  fetch(signal: AbortSignal): Promise<Data>;
  /** The data after the change, or null if only a fetch can tell. Must ignore a change that the data holds. */
  apply(data: Data, change: Change): Data | null;
  /** `fresh`, sharing the objects of `cached` that are still true. */
  reuse(cached: Data, fresh: Data): Data;
}

/**
 * A query that events keep current. A change that arrives during a fetch may be older or newer than the
 * reply, so it is kept and replayed over it.
 */
export function patchedQuery<Data, Change>(client: QueryClient, source: Source<Data, Change>) {
  const queryKey = [source.key];
  const cached = () => client.getQueryData<Data>(queryKey);
  const refetch = () => refresh(client, { queryKey });
  const racing = new Set<Change[]>();

  async function load({ signal }: { signal: AbortSignal }): Promise<Data> {
    const missed: Change[] = [];
    racing.add(missed);
    try {
      let data: Data = await source.fetch(signal);
      let behind = false;
      for (const change of missed) {
        const next = source.apply(data, change);
        behind ||= next === null;
        data = next ?? data;
      }
      // This reply is still shown first, or a busy index would keep the screen empty.
      if (behind) refetch();
      const before = cached();
      return before === undefined ? data : source.reuse(before, data);
    } finally {
      racing.delete(missed);
    }
  }

  function receive(change: Change): void {
    for (const missed of racing) missed.push(change);
    const state = client.getQueryState<Data>(queryKey);
    if (state === undefined || racing.size > 0) return;
    // Writing to an invalidated query would mark it as fresh.
    const next = state.data === undefined || state.isInvalidated ? null : source.apply(state.data, change);
    if (next === null) refetch();
    else if (next !== state.data) client.setQueryData<Data>(queryKey, next);
  }

  // The built-in sharing compares lists by position, so one removal would copy every later item.
  return { options: queryOptions({ queryKey, queryFn: load, structuralSharing: false }), receive };
}

/** `fresh`, with each unchanged item replaced by its twin in `cached`; `cached` itself if nothing differs. */
export function reuseItems<Item>(cached: Item[], fresh: Item[], key: (item: Item) => string): Item[] {
  const known = new Map(cached.map((item) => [key(item), item]));
  const items = fresh.map((item) => {
    const twin = known.get(key(item));
    return twin !== undefined && sameJson(twin, item) ? twin : item;
  });
  return items.length === cached.length && items.every((item, i) => item === cached[i]) ? cached : items;
}

/** `items` less `removed`, with `changed` put in place or appended; `items` itself if nothing differs. */
export function patchItems<Item>(
  items: Item[],
  changed: Item[],
  removed: string[],
  key: (item: Item) => string,
): Item[] {
  if (changed.length === 0 && removed.length === 0) return items;
  const gone = new Set(removed);
  const incoming = new Map(changed.map((item) => [key(item), item]));
  const next: Item[] = [];
  for (const item of items) {
    const id = key(item);
    const update = incoming.get(id);
    if (update !== undefined) next.push(sameJson(item, update) ? item : update);
    else if (!gone.has(id)) next.push(item);
    incoming.delete(id);
  }
  for (const item of incoming.values()) next.push(item);
  return next.length === items.length && next.every((item, i) => item === items[i]) ? items : next;
}

function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  const fields = Object.entries(a);
  return (
    fields.length === Object.keys(b).length &&
    fields.every(([name, value]) => sameJson(value, (b as Record<string, unknown>)[name]))
  );
}
