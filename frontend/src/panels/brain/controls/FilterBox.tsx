import { Search, X } from "lucide-react";
import { type KeyboardEvent, type Ref, useId, useState } from "react";
import { formatNumber } from "../../../components/count";
import { NodeGlyph } from "../../../design/NodeGlyph";
import { useGroupColor } from "../../../design/useGroupColor";
import { usePhone } from "../../../shell/usePhone";
import { groupName } from "../model/groups";
import type { Body } from "../model/scene";

interface FilterBoxProps {
  ref: Ref<HTMLInputElement>;
  query: string;
  /** Best first, or null while there is no filter. */
  matches: readonly Body[] | null;
  /** The view itself lists the matches. */
  unlisted: boolean;
  onQuery(query: string): void;
  onPoint(body: Body | null): void;
  onOpen(body: Body): void;
  onLeave(): void;
}

const MAX_RESULTS = 50;

export function FilterBox({
  ref,
  query,
  matches,
  unlisted,
  onQuery,
  onPoint,
  onOpen,
  onLeave,
}: FilterBoxProps) {
  const phone = usePhone();
  const id = useId();
  const color = useGroupColor();
  const [focused, setFocused] = useState(false);
  const [cursor, setCursor] = useState(0);
  const results = (!unlisted && matches?.slice(0, MAX_RESULTS)) || [];
  const active = Math.min(cursor, results.length - 1);
  const listed = focused && matches !== null && !unlisted;

  const open = (body: Body) => {
    onOpen(body);
    onLeave();
  };

  function onKeyDown(event: KeyboardEvent): void {
    // These keys also choose among an input method's candidates.
    if (event.nativeEvent.isComposing) return;
    const chosen = results[active];
    if (chosen && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      const next = (active + (event.key === "ArrowDown" ? 1 : -1) + results.length) % results.length;
      setCursor(next);
      onPoint(results[next] ?? null);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (chosen && event.key === "Enter") open(chosen);
    else if (event.key === "Escape" && query) onQuery("");
    else if (event.key === "Escape" || (unlisted && ["Enter", "ArrowDown"].includes(event.key))) onLeave();
    else return;
    event.preventDefault();
  }

  return (
    <search className="brain-filter" data-covers="">
      <div className="field-box">
        <Search />
        <input
          ref={ref}
          role="combobox"
          aria-label="Filter the graph"
          aria-autocomplete="list"
          aria-expanded={listed && results.length > 0}
          aria-controls={id}
          aria-activedescendant={listed && active >= 0 ? `${id}-${active}` : undefined}
          placeholder={phone ? "Filter" : "Filter or #tag"}
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={(event) => {
            setCursor(0);
            onPoint(null);
            onQuery(event.target.value);
          }}
          onKeyDown={onKeyDown}
          onFocus={() => setFocused(true)}
          onBlur={() => {
            setFocused(false);
            onPoint(null);
          }}
        />
        <output className="brain-count" aria-label="Matches">
          {matches && formatNumber(matches.length)}
        </output>
        {query ? (
          <button
            type="button"
            className="brain-clear"
            aria-label="Clear the filter"
            onClick={() => onQuery("")}
          >
            <X />
          </button>
        ) : (
          <kbd>/</kbd>
        )}
      </div>
      <div className="brain-results" hidden={!listed}>
        <div id={id} role="listbox" aria-label="Matching notes" hidden={results.length === 0}>
          {results.map((body, index) => (
            <button
              key={body.id}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              // The input keeps the focus, or the list would close before the click lands.
              onMouseDown={(event) => event.preventDefault()}
              onMouseMove={() => {
                setCursor(index);
                onPoint(body);
              }}
              onMouseLeave={() => onPoint(null)}
              onClick={() => open(body)}
            >
              <NodeGlyph type={body.node.type} color={color(body.node.group)} size={12} />
              <span className="truncate">{body.node.title}</span>
              <small className="truncate">{groupName(body.node.group)}</small>
            </button>
          ))}
        </div>
        {matches?.length === 0 && <p>No name, description or tag in view matches. Try fewer words.</p>}
        {matches && matches.length > MAX_RESULTS && (
          <p>{formatNumber(matches.length - MAX_RESULTS)} more are lit on the graph.</p>
        )}
      </div>
    </search>
  );
}
