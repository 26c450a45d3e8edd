import { Command } from "../../components/Command";
import { Empty } from "../../components/States";

export function NoSessions() {
  const example = [
    `curl "${location.origin}/api/hook-event?source=demo"`,
    '-H "Authorization: Bearer $TOKEN"',
    '-H "Content-Type: application/json"',
    `-d '{"sessionId":"first","event":"UserPromptSubmit","prompt":"Hello"}'`,
  ].join(" \\\n  ");
  return (
    <Empty title="No agent has reported yet">
      <p>
        A session shows here once its hooks POST to <code>/api/hook-event</code>. Make a token on the server
        (under Docker, put <code>docker compose exec gateway</code> first):
      </p>
      <Command>armillary token create hooks --scope ingest</Command>
      <p>
        Set <code>TOKEN</code> to it, and try an event:
      </p>
      <Command>{example}</Command>
    </Empty>
  );
}
