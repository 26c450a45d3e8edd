const SAMPLE_CHARS = 4000;

/**
 * The language tag of a text that is largely Chinese, Japanese or Korean. These need more leading, and draw
 * some of the same characters differently.
 */
export function cjkLanguage(text: string): "zh" | "ja" | "ko" | undefined {
  const sample = text.replace(/https?:\S+/g, "").slice(0, SAMPLE_CHARS);
  const found = (script: RegExp) => sample.match(script)?.length ?? 0;
  const han = found(/\p{Script=Han}/gu);
  const kana = found(/[\p{Script=Hiragana}\p{Script=Katakana}]/gu);
  const hangul = found(/\p{Script=Hangul}/gu);
  const all = han + kana + hangul;
  // One such character says about as much as four letters.
  if (all * 4 <= found(/\p{L}/gu) - all) return undefined;
  if (hangul * 2 > all) return "ko";
  return kana * 5 > all ? "ja" : "zh";
}
