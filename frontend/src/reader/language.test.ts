import { expect, test } from "vitest";
import { cjkLanguage } from "./language";

test.each([
  ["用 docker compose 启动服务，见 https://example.com/a/rather/long/address/of/many/words", "zh"],
  ["今日は天気がいいです", "ja"],
  ["오늘은 날씨가 좋다", "ko"],
  ["The word 禅 is borrowed, and the rest is English.", undefined],
  ["", undefined],
])("%j is %s", (text, language) => expect(cjkLanguage(text)).toBe(language));
