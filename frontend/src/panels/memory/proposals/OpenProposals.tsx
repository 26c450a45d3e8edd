import { type ProposalKind, useProposals } from "../../../api/upkeep";
import { ToggleChip } from "../../../components/Chip";
import { count, formatNumber } from "../../../components/count";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Empty } from "../../../components/States";
import { setParams, useRoute } from "../../../routing";
import { KINDS } from "./kinds";
import { ProposalCard } from "./ProposalCard";

const NAMES = Object.keys(KINDS) as ProposalKind[];

export function OpenProposals() {
  const wanted = useRoute().params.kind;
  const kind = NAMES.find((name) => name === wanted);
  const query = useProposals(kind);
  return (
    <Loaded query={query} what="the proposals">
      {({ pages }) => {
        const proposals = pages.flatMap((page) => page.proposals);
        const { counts = {}, unexamined = 0 } = pages[0] ?? {};
        return (
          <>
            <fieldset className="proposal-kinds" aria-label="Kinds">
              {NAMES.filter((name) => counts[name] || name === kind).map((name) => (
                <ToggleChip
                  key={name}
                  pressed={name === kind}
                  onToggle={() => setParams({ kind: name === kind ? null : name })}
                >
                  {KINDS[name].name}s <b>{formatNumber(counts[name] ?? 0)}</b>
                </ToggleChip>
              ))}
            </fieldset>
            {proposals.length === 0 ? (
              <Empty title={kind ? `No ${kind}s to settle` : "Nothing to settle"}>
                <p>
                  {unexamined > 0
                    ? `Still comparing ${count(unexamined, "fact")}.`
                    : "Facts that repeat or contradict each other, or that name a note, will be listed here."}{" "}
                  To have an agent settle those of its own project, ask it to use <code>run_maintenance</code>
                  .
                </p>
              </Empty>
            ) : (
              <ol className="proposal-list" aria-label="Proposals">
                {proposals.map((proposal) => (
                  <ProposalCard key={proposal.id} proposal={proposal} />
                ))}
              </ol>
            )}
            <NextPage query={query} />
          </>
        );
      }}
    </Loaded>
  );
}
