import { describe, expect, it } from "vitest";
import { hasCodes, reveal, revealLine } from "./reveal";

const spelled = (line: string) =>
  revealLine(line)
    .map(({ kind, text }) => ({ plain: text, sign: `<${text}>`, foreign: `{${text}}` })[kind])
    .join("");

describe("revealing a tool's input", () => {
  it("leaves plain text as it is", () => {
    expect(revealLine("  git push -f  <b>")).toEqual([{ kind: "plain", text: "  git push -f  <b>" }]);
  });

  it.each([
    ["ls \u202egnp.sh", "ls <U+202E>gnp.sh"],
    ["rm x\rls  ", "rm x<CR>ls<space ×2>"],
    ["\u001b[2Kok\b\b", "<U+001B>[2Kok<U+0008 ×2>"],
    ["a\u200b\u00a0\u3164\u2800\u2028b", "a<U+200B><U+00A0><U+3164><U+2800><U+2028>b"],
    ["hi\u{e0041}\u{e0041}\ufe0f", "hi<U+E0041 ×2><U+FE0F>"],
    ["\t\tx", "<tab ×2>x"],
    [`ls${" ".repeat(500)}; rm`, "ls<space ×500>; rm"],
    [`e${"\u0301".repeat(40)}`, "e<U+0301 ×40>"],
  ])("spells out what cannot be seen in %j", (line, expected) => {
    expect(spelled(line)).toBe(expected);
  });

  it("sets apart letters that may imitate ASCII", () => {
    expect(spelled("curl g\u043e\u043egle.com")).toBe("curl g{\u043e\u043e}gle.com");
  });

  it("folds a stretch of blank lines and keeps the numbers true", () => {
    const lines = reveal(`ls\n\nls${"\n ".repeat(300)}\nrm`);
    expect(lines.map(({ number, pieces }) => [number, pieces[0]?.text])).toEqual([
      [1, "ls"],
      [2, undefined],
      [3, "ls"],
      [4, "blank line ×300"],
      [304, "rm"],
    ]);
    expect([hasCodes(lines), hasCodes(reveal("a\u200b"))]).toEqual([false, true]);
  });
});
