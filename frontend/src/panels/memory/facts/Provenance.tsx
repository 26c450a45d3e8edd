import { Bot, FileDown, type LucideIcon, UserRound } from "lucide-react";
import type { Fact } from "../../../api/memory";
import { Age } from "../../../components/Age";
import { href } from "../../../routing";
import { AUTHORITIES, factsHref } from "./wording";

const ICONS: Record<Fact["authority"], LucideIcon> = { human: UserRound, agent: Bot, pulled: FileDown };

/** Who wrote a fact, where and when. */
export function Provenance({ fact }: { fact: Fact }) {
  const Icon = ICONS[fact.authority];
  const byAgent = fact.authority !== "human";
  return (
    <span className="provenance">
      <span className="fact-author" data-authority={fact.authority}>
        <Icon />
        {AUTHORITIES[fact.authority]}
      </span>
      {byAgent && fact.agent && <span>{fact.agent}</span>}
      {byAgent && fact.host && (
        <a href={factsHref({ host: fact.host })} title="Facts from this host">
          {fact.host}
        </a>
      )}
      {byAgent && fact.session && <a href={href("sessions", fact.session)}>session</a>}
      {fact.createdAt !== null && (
        <span>
          <Age since={fact.createdAt} /> ago
        </span>
      )}
    </span>
  );
}
