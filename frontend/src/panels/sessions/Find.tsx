import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { useMatches } from "../../api/traces";
import { IconButton } from "../../components/Button";
import { formatNumber } from "../../components/count";
import { Field } from "../../components/Field";
import { setParams } from "../../routing";

const PAUSE_MS = 300;

interface FindProps {
  sessionId: string;
  query: string;
  current: string | null;
  onMatch: (key: string) => void;
}

/** The server searches the whole session, since most of its text is not in the page. */
export function Find({ sessionId, query, current, onMatch }: FindProps) {
  const [sought, setSought] = useState(query);
  const matches = useMatches(sessionId, sought);
  const keys = query && query === sought ? matches.data?.keys : undefined;
  const at = keys && current ? keys.indexOf(current) : -1;

  function move(by: 1 | -1) {
    const key = keys?.at(at < 0 ? Math.min(by, 0) : (at + by) % keys.length);
    if (key) onMatch(key);
  }
  const showFirst = useEffectEvent(() => at < 0 && move(1));

  useEffect(() => {
    const timer = setTimeout(() => setSought(query), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [query]);
  useEffect(() => {
    if (keys) showFirst();
  }, [keys]);

  const place = keys?.length
    ? `${at < 0 ? "–" : formatNumber(at + 1)} of ${formatNumber(keys.length)}`
    : "None";
  return (
    <search className="trace-find">
      <Field
        label="Find in this session"
        hideLabel
        icon={Search}
        type="search"
        placeholder="Find"
        maxLength={200}
        value={query}
        error={matches.error?.message}
        onChange={(event) => setParams({ find: event.target.value })}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.nativeEvent.isComposing && move(event.shiftKey ? -1 : 1)
        }
      />
      <span role="status">{query && !matches.error && (keys ? place : "…")}</span>
      {query && (
        <>
          <IconButton
            icon={ChevronUp}
            label="Previous match"
            disabled={!keys?.length}
            onClick={() => move(-1)}
          />
          <IconButton
            icon={ChevronDown}
            label="Next match"
            disabled={!keys?.length}
            onClick={() => move(1)}
          />
        </>
      )}
    </search>
  );
}
