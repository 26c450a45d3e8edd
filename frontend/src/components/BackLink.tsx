import { ArrowLeft } from "lucide-react";

/** Above a page's heading, to the list that it came from. */
export function BackLink({ href, children }: { href: string; children: string }) {
  return (
    <a className="back-link" href={href}>
      <ArrowLeft />
      {children}
    </a>
  );
}
