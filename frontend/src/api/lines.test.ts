import { expect, test } from "vitest";
import { jsonLines } from "./lines";

async function read(text: string, size: number): Promise<unknown[]> {
  const bytes = new TextEncoder().encode(text);
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.slice(at, at + size));
      controller.close();
    },
  });
  const values = [];
  for await (const value of jsonLines(stream)) values.push(value);
  return values;
}

test("lines are whole wherever the bytes were split", async () => {
  for (const size of [1, 2, 5, 100])
    expect(await read('"深🌙"\n\n{"a":1}\n', size)).toEqual(["深🌙", { a: 1 }]);
});

test("a line that was cut short is left out", async () => {
  expect(await read('1\n{"a":', 3)).toEqual([1]);
});
