import { ShieldAlert } from "lucide-react";
import { useState } from "react";
import { liftQuarantine, type MemoryOverview, quarantine, useMemoryOverview } from "../../../api/memory";
import { Age } from "../../../components/Age";
import { Button } from "../../../components/Button";
import { count } from "../../../components/count";
import { Select } from "../../../components/Field";
import { Loaded } from "../../../components/Loaded";
import { Empty } from "../../../components/States";
import { factsHref } from "../facts/wording";
import { keepPlace } from "../keepPlace";
import { report } from "../Receipt";
import { QuarantineDialog, SuspectName } from "./QuarantineDialog";

export default function QuarantineView() {
  return (
    <div className="memo-column" tabIndex={-1}>
      <Loaded query={useMemoryOverview()} what="the quarantines">
        {(overview) => (
          <>
            {overview.quarantines.length > 0 && (
              <p className="memory-hint">What these wrote is kept from every agent until you lift it.</p>
            )}
            <HostChoice overview={overview} />
            {overview.quarantines.length === 0 ? (
              <Empty title="Nobody is in quarantine">
                <p>
                  If an agent has been misled, one step keeps all it wrote from the others. Open one of its
                  facts, and quarantine its session or its host.
                </p>
              </Empty>
            ) : (
              <ol className="card memos" aria-label="Quarantines">
                {overview.quarantines.map((held) => (
                  <Row key={held.id} held={held} />
                ))}
              </ol>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

function HostChoice({ overview: { hosts, quarantines } }: { overview: MemoryOverview }) {
  const [chosen, setChosen] = useState("");
  const [asked, setAsked] = useState<string | null>(null);
  const free = hosts.filter((name) => !quarantines.some((held) => held.host === name && !held.session));
  const host = free.includes(chosen) ? chosen : free[0];
  return (
    <>
      {host && (
        <div className="page-actions">
          <Select label="Host" value={host} onChange={(event) => setChosen(event.target.value)}>
            {free.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Button icon={ShieldAlert} onClick={() => setAsked(host)}>
            Quarantine this host
          </Button>
        </div>
      )}
      {asked && <QuarantineDialog suspect={{ host: asked }} onClose={() => setAsked(null)} />}
    </>
  );
}

function Row({ held: { id, host, session, since, facts } }: { held: MemoryOverview["quarantines"][number] }) {
  return (
    <li className="memo">
      <p className="memo-text">
        Everything from <SuspectName suspect={{ host, session }} />
      </p>
      <div className="memo-about">
        <a href={factsHref({ state: "quarantined", host, session })}>{count(facts, "fact")} held</a>
        <span>
          for <Age since={since} />
        </span>
      </div>
      <div className="memo-actions">
        <Button
          onClick={(event) => {
            keepPlace(event.currentTarget);
            void report(liftQuarantine(id), () => ({
              text: "The quarantine is lifted.",
              undo: () => quarantine({ host, session }),
            }));
          }}
        >
          Lift
        </Button>
      </div>
    </li>
  );
}
