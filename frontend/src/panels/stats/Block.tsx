import { type ReactNode, useId } from "react";

interface BlockProps {
  title: string;
  /** Of the page's six columns. */
  span: 2 | 4 | 6;
  control?: ReactNode;
  children: ReactNode;
}

export function Block({ title, span, control, children }: BlockProps) {
  const id = useId();
  return (
    <section className="card stats-block" data-span={span} aria-labelledby={id}>
      <header>
        <h2 className="eyebrow" id={id}>
          {title}
        </h2>
        {control}
      </header>
      {children}
    </section>
  );
}
