import "./hosts.css";
import { Plus } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useHosts, useInviteHost } from "../../api/hosts";
import { Button } from "../../components/Button";
import { count } from "../../components/count";
import { Field } from "../../components/Field";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { Differences } from "./Differences";
import { invitedHost } from "./facts";
import { HostCard } from "./HostCard";
import { JoinLine } from "./JoinLine";

export default function HostsPanel() {
  const query = useHosts();
  const invite = useInviteHost();
  const [name, setName] = useState("");
  const joined = query.data?.hosts.filter((host) => host.state === "joined").length ?? 0;

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!invite.isPending) invite.mutate(name.trim(), { onSuccess: () => setName("") });
  }

  return (
    <Page narrow>
      <PageHeader
        title="Hosts"
        summary={joined > 0 ? `${count(joined, "machine")} joined` : "The machines that your agents run on"}
      />
      <Loaded query={query} what="the hosts">
        {({ hosts }) => {
          const invited = invite.data && invitedHost(hosts, invite.data);
          return (
            <>
              <form className="host-invite" onSubmit={submit}>
                <Field
                  label="Name of a machine"
                  placeholder="Such as laptop"
                  value={name}
                  onChange={(event) => setName(event.target.value)}
                  error={invite.error?.message}
                  required
                  pattern=".*\S.*"
                  maxLength={64}
                  autoComplete="off"
                  autoCapitalize="none"
                />
                <Button type="submit" variant="primary" icon={Plus}>
                  Get its join line
                </Button>
              </form>
              {invite.data && invited && (
                <JoinLine
                  key={invite.data.code}
                  invitation={invite.data}
                  host={invited}
                  joined={invited.joinedAt !== invite.data.joinedBefore}
                  onRenew={() => invite.mutate(invited.name)}
                  onClose={invite.reset}
                />
              )}
              {hosts.length === 0 && (
                <Empty title="No machine has joined yet">
                  <p>
                    Name one above, and paste its join line in a terminal there. From then on, Claude Code,
                    Codex and Gemini CLI on that machine report here.
                  </p>
                </Empty>
              )}
              <div className="hosts">
                {hosts.map((host) => (
                  <HostCard
                    key={host.id}
                    host={host}
                    onInvite={() => invite.mutate(host.name)}
                    onRevoked={() => host.id === invited?.id && invite.reset()}
                  />
                ))}
              </div>
            </>
          );
        }}
      </Loaded>
      <Differences />
    </Page>
  );
}
