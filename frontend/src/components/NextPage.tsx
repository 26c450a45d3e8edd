import type { ReactNode } from "react";
import { Button } from "./Button";

interface NextPageProps {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage(): unknown };
  children?: ReactNode;
}

/** Fetches more of a list that the server pages. `ShowMore` is for one that is here already. */
export function NextPage({ query, children = "Show more" }: NextPageProps) {
  if (!query.hasNextPage) return null;
  return (
    <Button className="show-more" disabled={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      {children}
    </Button>
  );
}
