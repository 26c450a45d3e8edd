import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Connection, GREETING_MS, holdStream, POLL_MS, SILENCE_MS } from "./stream";

class Source extends EventTarget {
  closed = false;

  close() {
    this.closed = true;
  }

  send(name: string, data: unknown = {}) {
    this.dispatchEvent(new MessageEvent(name, { data: JSON.stringify(data) }));
  }
}

function held(serverAnswers = true) {
  const sources: Source[] = [];
  const states: Connection[] = [];
  const spies = { vault: vi.fn(), onSync: vi.fn(), poll: vi.fn(async () => serverAnswers) };
  const stop = holdStream({
    open() {
      sources.push(new Source());
      return sources.at(-1) as unknown as EventSource;
    },
    handlers: { vault: spies.vault },
    onSync: spies.onSync,
    poll: spies.poll,
    onConnection: (state) => states.push(state),
  });
  const send = (name: string, data?: unknown) => sources.at(-1)?.send(name, data);
  return { sources, state: () => states.at(-1), send, stop, ...spies };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("the stream is live from its first sync, and events reach their handlers", () => {
  const { send, state, vault, onSync } = held();
  expect(state()).toBe("connecting");
  send("sync");
  send("vault", { revision: 3 });
  expect(state()).toBe("live");
  expect(onSync).toHaveBeenCalledOnce();
  expect(vault).toHaveBeenCalledWith({ revision: 3 });
});

test("pings keep the stream, and silence replaces it", async () => {
  const { send, sources } = held();
  send("sync");
  for (let i = 0; i < 10; i++) {
    await vi.advanceTimersByTimeAsync(15_000);
    send("ping");
  }
  expect(sources).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(SILENCE_MS + 1000);
  expect(sources.map((source) => source.closed)).toEqual([true, false]);
});

test("a stream that a proxy holds back is polled for until it speaks", async () => {
  const { send, state, poll } = held();
  await vi.advanceTimersByTimeAsync(GREETING_MS + POLL_MS);
  expect([state(), poll.mock.calls.length]).toEqual(["polling", 2]);
  send("sync");
  await vi.advanceTimersByTimeAsync(POLL_MS * 2);
  expect([state(), poll.mock.calls.length]).toEqual(["live", 2]);
});

test("a server that answers nothing is offline", async () => {
  const { send, state } = held(false);
  send("error");
  await vi.advanceTimersByTimeAsync(0);
  expect(state()).toBe("offline");
});

test("a poll that ends after the stream is back does not change the state", async () => {
  const { send, state } = held(false);
  send("error");
  vi.advanceTimersByTime(1000);
  send("sync");
  await vi.advanceTimersByTimeAsync(0);
  expect(state()).toBe("live");
});

test("stopping leaves no stream and no timer", () => {
  const { send, stop, sources } = held();
  send("error");
  vi.advanceTimersByTime(1000);
  stop();
  expect(sources.map((source) => source.closed)).toEqual([true, true]);
  expect(vi.getTimerCount()).toBe(0);
});
