import { Command } from "../../components/Command";
import { Empty } from "../../components/States";

export function NoSessions() {
  const example = [
    `curl ${location.origin}/api/hook-event`,
    '-H "Authorization: Bearer $ARMILLARY_TOKEN"',
    '-H "Content-Type: application/json"',
    `-d '{"source": "demo", "sessionId": "first",\n       "event": "UserPromptSubmit", "prompt": "Hello"}'`,
  ].join(" \\\n  ");
  return (
    <Empty title="No agent has reported yet">
      <p>
        Have an agent's hooks POST their payloads to <code>/api/hook-event</code>, and each session shows here
        as it works. To try it, run this with your token:
      </p>
      <Command>{example}</Command>
    </Empty>
  );
}
