import { TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Approval } from "../../api/types";
import { count } from "../../components/count";
import { Pieces, Revealed } from "../../needs/Revealed";
import { hasCodes, reveal } from "../../needs/reveal";

/** Every field in full. Nothing here folds or scrolls by itself, so the buttons come only after all of it. */
export const ToolInput = memo(function ToolInput({ input }: { input: Approval["input"] }) {
  const fields = input.map((field) => ({ ...field, lines: reveal(field.text) }));
  return (
    <>
      {fields.map(({ name, isJson, text, lines }) => (
        <section key={name} className="tool-field" aria-label={name}>
          <h2>
            <code>
              <Revealed>{name}</Revealed>
            </code>
            {isJson ? "JSON" : text === "" && "empty"}
            {!isJson && lines.length > 1 && count(text.split("\n").length, "line")}
          </h2>
          <pre>
            {lines.map(({ number, pieces }) => (
              <span key={number} data-line={lines.length > 1 ? number : undefined}>
                <Pieces pieces={pieces} />
              </span>
            ))}
          </pre>
        </section>
      ))}
      {fields.some(({ lines }) => hasCodes(lines)) && (
        <p className="approval-warning">
          <TriangleAlert />
          This input holds characters that cannot be seen. Each is shown by its code.
        </p>
      )}
    </>
  );
});
