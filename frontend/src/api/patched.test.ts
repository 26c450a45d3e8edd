import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { expect, test, vi } from "vitest";
import { patchedQuery } from "./patched";
import { refresh } from "./refresh";

/** A revision number on screen, whose fetches the test answers by hand. Each change is the next revision. */
function watchedRevision() {
  const client = new QueryClient({ defaultOptions: { queries: { staleTime: Number.POSITIVE_INFINITY } } });
  const fetches: ((revision: number) => void)[] = [];
  const { options, receive } = patchedQuery<number, number>(client, {
    key: "revision",
    fetch: () => new Promise((resolve) => fetches.push(resolve)),
    apply: (held, next) => (next > held + 1 ? null : Math.max(held, next)),
    reuse: (_cached, fresh) => fresh,
  });
  const watch = () => new QueryObserver(client, options).subscribe(() => {});
  const shown = () => client.getQueryData(options.queryKey);
  async function answer(nth: number, revision: number, expected = revision) {
    await vi.waitFor(() => expect(fetches.length).toBeGreaterThanOrEqual(nth));
    fetches[nth - 1]?.(revision);
    await vi.waitFor(() => expect(shown()).toBe(expected));
  }
  return { client, fetches, receive, shown, answer, watch, leave: watch() };
}

test("a change is applied without a fetch", async () => {
  const { answer, receive, shown, fetches } = watchedRevision();
  await answer(1, 1);
  receive(2);
  expect([shown(), fetches.length]).toEqual([2, 1]);
});

test("changes that race a fetch are replayed over its reply", async () => {
  const { answer, receive, fetches } = watchedRevision();
  for (const revision of [1, 2, 3]) receive(revision);
  await answer(1, 2, 3);
  expect(fetches).toHaveLength(1);
});

test("a gap during a fetch shows the reply, then fetches again", async () => {
  const { answer, receive, shown } = watchedRevision();
  receive(7);
  await answer(1, 2);
  await answer(2, 7);
  expect(shown()).toBe(7);
});

test("a gap while off screen is fetched on return, whatever came after it", async () => {
  const { answer, receive, leave, watch, fetches } = watchedRevision();
  await answer(1, 1);
  leave();
  receive(5);
  receive(2);
  expect(fetches).toHaveLength(1);
  watch();
  await answer(2, 5);
});

test("any number of refreshes during a fetch cause one more fetch", async () => {
  const { client, answer, fetches } = watchedRevision();
  for (let i = 0; i < 5; i++) refresh(client);
  await answer(1, 1);
  await answer(2, 2);
  expect([fetches.length, client.isFetching()]).toEqual([2, 0]);
});
