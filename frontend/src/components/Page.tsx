import type { ReactNode } from "react";

/** The scrolling frame of a panel. */
export function Page({ narrow = false, children }: { narrow?: boolean; children: ReactNode }) {
  return (
    <div className="page">
      <div className={narrow ? "page-content page-narrow" : "page-content"}>{children}</div>
    </div>
  );
}

/** `children` are the page's actions. */
export function PageHeader({
  title,
  summary,
  children,
}: {
  title: string;
  summary?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <header className="page-header">
      <div>
        <h1>{title}</h1>
        {summary && <p>{summary}</p>}
      </div>
      {children && <div className="page-actions">{children}</div>}
    </header>
  );
}
