import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { formatNumber } from "./count";

interface ShowMoreProps<Item> {
  items: readonly Item[];
  step: number;
  children: (shown: readonly Item[]) => ReactNode;
}

/** Renders a long list a step at a time. */
export function ShowMore<Item>({ items, step, children }: ShowMoreProps<Item>) {
  const [limit, setLimit] = useState(step);
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <Button className="show-more" onClick={() => setLimit(limit + step)}>
          Show more ({formatNumber(items.length - limit)} left)
        </Button>
      )}
    </>
  );
}
