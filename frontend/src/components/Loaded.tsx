import type { ReactNode } from "react";
import { ErrorState, Loading } from "./States";

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  /** Completes "Loading …" and "Could not load …". */
  what: string;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states. Data that is on screen stays there when a refetch fails. */
export function Loaded<Data>({ query, what, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error)
    return <ErrorState title={`Could not load ${what}`} error={query.error} onRetry={query.refetch} />;
  return <Loading label={`Loading ${what}…`} />;
}
