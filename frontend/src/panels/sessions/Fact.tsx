import type { ReactNode } from "react";

export function Fact({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <header>
        <h2 className="eyebrow">{title}</h2>
        <span className="truncate">{note}</span>
      </header>
      {children}
    </section>
  );
}

/** Stands in for a fact that is loading, or could not be loaded. */
export function Waiting({
  title,
  query,
}: {
  title: string;
  query: { error: Error | null; refetch(): unknown };
}) {
  return (
    <Fact title={title}>
      {query.error ? (
        <p className="field-error" role="alert">
          {query.error.message}{" "}
          <button type="button" onClick={() => query.refetch()}>
            Try again
          </button>
        </p>
      ) : (
        <small>Loading…</small>
      )}
    </Fact>
  );
}
