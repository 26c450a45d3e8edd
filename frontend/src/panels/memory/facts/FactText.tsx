import { Fragment } from "react";
import { href } from "../../../routing";
import { differingWords } from "./wording";

const MARKUP = /(`[^`]+`|\[\[[^[\]]+\]\])/;

/** A span of code or a link counts as one word, so that no mark cuts it in two. */
const wordsOf = (text: string): string[] => text.match(/(?:`[^`]+`|\[\[[^[\]]+\]\]|\S)+/g) ?? [];

/** A fact's words, with its code and its links to notes set as such. */
export function FactText({ text }: { text: string }) {
  return text.split(MARKUP).map((piece, at) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a text never move
    <Fragment key={at}>{at % 2 ? <Marked piece={piece} /> : piece}</Fragment>
  ));
}

function Marked({ piece }: { piece: string }) {
  if (piece.startsWith("`")) return <code>{piece.slice(1, -1)}</code>;
  // An agent gets a link's target too, so the person judging the fact must see it: no label hides it.
  const inside = piece.slice(2, -2);
  return <a href={href("brain", inside.split(/[|#]/)[0]?.trim())}>{inside}</a>;
}

/** `text`, with the words marked that `other` lacks. */
export function Compared({ text, other }: { text: string; other: string }) {
  const words = wordsOf(text);
  const differs = differingWords(words, wordsOf(other));
  if (!differs.includes(true)) return <FactText text={text} />;
  const runs: { marked: boolean; words: string[] }[] = [];
  words.forEach((word, at) => {
    const last = runs.at(-1);
    if (last && last.marked === differs[at]) last.words.push(word);
    else runs.push({ marked: differs[at] ?? false, words: [word] });
  });
  return runs.map((run, at) => {
    const Tag = run.marked ? "mark" : Fragment;
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a text never move
      <Fragment key={at}>
        {at > 0 && " "}
        <Tag>
          <FactText text={run.words.join(" ")} />
        </Tag>
      </Fragment>
    );
  });
}
