import { useApprovals } from "../../api/needs";
import type { ApprovalHead } from "../../api/types";
import { Age } from "../../components/Age";
import { Command } from "../../components/Command";
import { Loaded } from "../../components/Loaded";
import { NextPage } from "../../components/NextPage";
import { Empty } from "../../components/States";
import { Revealed } from "../../needs/Revealed";
import { href } from "../../routing";
import { STATES } from "./states";

/** Every request, and what became of it. */
export function Decisions() {
  const query = useApprovals();
  return (
    <Loaded query={query} what="the decisions">
      {({ pages }) => {
        const approvals = pages.flatMap((page) => page.approvals);
        return approvals.length === 0 ? (
          <Empty title="No requests yet">
            <p>To answer Claude Code's and Codex's permission requests from here, run this on their host.</p>
            <Command>python3 ~/.armillary/companion.pyz config --approvals on</Command>
          </Empty>
        ) : (
          <div className="needs decisions">
            <ol className="card" aria-label="Decisions">
              {approvals.map((approval) => (
                <Row key={approval.id} approval={approval} />
              ))}
            </ol>
            <NextPage query={query}>Show older</NextPage>
          </div>
        );
      }}
    </Loaded>
  );
}

function Row({ approval }: { approval: ApprovalHead }) {
  const { id, state, tool, project, source, summary, host, reason } = approval;
  const { icon: Icon, label } = STATES[state];
  return (
    <li className="need" data-kind={state === "waiting" ? "approval" : state}>
      <a href={href("needs", String(id))}>
        <span className="need-glyph">
          <Icon />
        </span>
        <strong className="need-title">
          <Revealed>{`${tool} in ${project ?? source}`}</Revealed>
        </strong>
        <span className="need-detail">
          <Revealed>{summary}</Revealed>
        </span>
        <span className="need-origin truncate">
          <b>{label}</b> · {host} · <Age since={approval.closedAt ?? approval.askedAt} /> ago
          {reason && ` · “${reason}”`}
        </span>
      </a>
    </li>
  );
}
