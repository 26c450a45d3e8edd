import { useEffect, useId } from "react";
import { type Job, type Runner, useRunners } from "../../api/crons";
import { useHosts } from "../../api/hosts";
import { Field, Select } from "../../components/Field";
import { likelyHost } from "./draft";
import { Warning } from "./Marks";
import { type FieldsProps, VERBATIM } from "./ScheduleFields";
import { AGENTS } from "./wording";

function limitsOf(runner: Runner, agent: Job["agent"]): string {
  const cap =
    agent === "claude-code" && runner.budgetUsd ? `up to $${runner.budgetUsd} a run` : "no spending cap";
  const time = runner.maxMinutes ? `, at most ${runner.maxMinutes} minutes` : "";
  return `${runner.host} allows ${runner.folders.join(", ")}, in ${runner.mode} mode, with ${cap}${time}.`;
}

export function AgentFields({ draft, change }: FieldsProps) {
  const folders = useId();
  const runners = useRunners().data?.runners;
  useEffect(() => {
    if (runners && draft.host === undefined) change({ host: likelyHost(runners) });
  });
  const joined = useHosts().data?.hosts.filter((host) => host.state === "joined") ?? [];
  const runnerOf = (host: string | null | undefined) =>
    runners?.find((each) => (host ? each.host === host : each.isServers));
  const names = new Set(joined.map((host) => host.name).filter((name) => !runnerOf(name)?.isServers));
  if (draft.host) names.add(draft.host);
  const runner = runnerOf(draft.host);
  const label = (host: string | null) => {
    const its = runnerOf(host);
    return `${host ?? "The server"}${!runners || its?.online ? "" : its ? " (away)" : " (no runner)"}`;
  };
  return (
    <>
      <div className="job-pair">
        <div className="field">
          <span className="eyebrow">Host</span>
          <Select
            label="Host"
            value={draft.host ?? ""}
            onChange={(event) => change({ host: event.target.value })}
          >
            {[null, ...names].map((host) => (
              <option key={host ?? ""} value={host ?? ""}>
                {label(host)}
              </option>
            ))}
          </Select>
        </div>
        <div className="field">
          <span className="eyebrow">Agent</span>
          <Select
            label="Agent"
            value={draft.agent}
            onChange={(event) => change({ agent: event.target.value as Job["agent"] })}
          >
            {Object.entries(AGENTS).map(([agent, name]) => (
              <option key={agent} value={agent}>
                {name}
                {runner && !runner.agents.includes(agent) && " (not allowed there)"}
              </option>
            ))}
          </Select>
        </div>
      </div>
      <Field
        label="Folder"
        className="field-code"
        placeholder={runner?.folders[0] ?? "The first that the host allows"}
        value={draft.cwd ?? ""}
        onChange={(event) => change({ cwd: event.target.value })}
        list={folders}
        {...VERBATIM}
      />
      <datalist id={folders}>
        {runner?.folders.map((folder) => (
          <option key={folder} value={folder} />
        ))}
      </datalist>
      {runner && <p className="job-hint">{limitsOf(runner, draft.agent)}</p>}
      {runners && !runner && (
        <Warning
          text={`${draft.host || "The server"} has no runner. You can save the job, and its page will say how to start one.`}
        />
      )}
    </>
  );
}
