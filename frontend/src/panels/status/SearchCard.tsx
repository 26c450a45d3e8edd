import { useState } from "react";
import { useSearchMode } from "../../api/search";
import { count } from "../../components/count";
import { Meter } from "../../components/Meter";

const MODES = { hybrid: "Words and meaning", lexical: "Words only" };

export function SearchCard({ unembedded }: { unembedded: number }) {
  const { data, error } = useSearchMode();
  // The server tells only what is left, so the meter starts from the most that this view has seen.
  const [most, setMost] = useState(unembedded);
  if (unembedded > most || (unembedded === 0 && most > 0)) setMost(unembedded);
  return (
    <section className="card status-search">
      <h2 className="eyebrow">Search</h2>
      <p className="status-figure">{data ? MODES[data.mode] : error ? "Unknown" : "Checking…"}</p>
      {(data?.reason || error) && <p>{data?.reason ?? error?.message}</p>}
      {unembedded > 0 ? (
        <>
          <p>
            {count(unembedded, "passage")} still to embed. Until then, they are found by their words alone.
          </p>
          <Meter label="Passages embedded" tone="live" value={most - unembedded} max={most} />
        </>
      ) : (
        data?.mode === "hybrid" && <p>Every passage is embedded.</p>
      )}
    </section>
  );
}
