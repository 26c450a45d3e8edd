import "../../reader/reader.css";
import "./differences.css";
import { useState } from "react";
import { type AssetCopy, type Difference, useDifferences } from "../../api/assets";
import { count, formatNumber } from "../../components/count";
import { Dialog } from "../../components/Dialog";
import { NextPage } from "../../components/NextPage";
import { ErrorState } from "../../components/States";
import { groupBy } from "../../groupBy";
import { AssetView } from "../../reader/AssetView";
import { toolName, versionName } from "../../reader/assetWords";

interface Opened {
  id: string;
  name: string;
  copy: string;
}

export function Differences() {
  const query = useDifferences();
  const [opened, setOpened] = useState<Opened | null>(null);
  const pages = query.data?.pages ?? [];
  const [first] = pages;
  if (!first && query.error)
    return <ErrorState title="Could not compare the machines" error={query.error} onRetry={query.refetch} />;
  if (!first || (first.scannedHosts < 2 && first.warnings.length === 0)) return null;
  const found = pages.flatMap((page) => page.differences);

  return (
    <section className="differences" aria-labelledby="differences-title">
      <header>
        <h2 id="differences-title">Where machines differ</h2>
        <p>{summary(first.total, first.alike)}</p>
      </header>
      {[...groupBy(found, (difference) => difference.repo ?? "")].map(([repo, differences]) => (
        <div key={repo} className="card difference-group">
          <h3>{repo ? <code>{repo}</code> : "Global"}</h3>
          <ul>
            {differences.map((each) => (
              <Row key={`${each.kind} ${each.tool} ${each.name}`} difference={each} onOpen={setOpened} />
            ))}
          </ul>
        </div>
      ))}
      <NextPage query={query}>Show more ({formatNumber(first.total - found.length)} left)</NextPage>
      {first.warnings.length > 0 && (
        <details className="scan-warnings">
          <summary>{count(first.warnings.length, "warning")} from the scans</summary>
          <ul>
            {first.warnings.map(({ host, text }) => (
              <li key={`${host} ${text}`}>
                <b>{host}</b> {text}
              </li>
            ))}
          </ul>
        </details>
      )}
      {opened && (
        <Dialog title={opened.name} onClose={() => setOpened(null)}>
          <div className="difference-file">
            <AssetView id={opened.id} copy={opened.copy} titled={false} />
          </div>
        </Dialog>
      )}
    </section>
  );
}

function summary(total: number, alike: number): string {
  if (total + alike === 0) return "There are no skills, agents or commands to compare yet.";
  if (total === 0) return "Every skill, agent and command is the same wherever it could be.";
  const rest = alike > 0 ? ` ${formatNumber(alike)} alike.` : "";
  return `${count(total, "difference")} in skills, agents and commands.${rest}`;
}

function standing(file: AssetCopy, varied: boolean): string {
  if (!varied) return file.disabled ? "Disabled" : "Has it";
  return versionName(file.version) + (file.disabled ? ", disabled" : "");
}

function Row({ difference, onOpen }: { difference: Difference; onOpen: (opened: Opened) => void }) {
  const { nodeId, name, kind, tool, hosts } = difference;
  const versions = new Set(hosts.flatMap(({ file }) => file?.version ?? []));
  const varied = versions.size > 1;
  return (
    <li>
      <div className="difference-name">
        <strong>{name}</strong>
        <span>
          {toolName(tool)} {kind}
        </span>
      </div>
      <div className="difference-hosts">
        {hosts.map(({ host, file }) =>
          file ? (
            <button
              key={host}
              type="button"
              data-odd={file.disabled || file.version > Math.min(...versions)}
              disabled={nodeId === null}
              title={`Read ${file.path}`}
              onClick={() => nodeId && onOpen({ id: nodeId, name, copy: file.id })}
            >
              <b>{host}</b> {standing(file, varied)}
            </button>
          ) : (
            <span key={host}>
              <b>{host}</b> Missing
            </span>
          ),
        )}
      </div>
    </li>
  );
}
