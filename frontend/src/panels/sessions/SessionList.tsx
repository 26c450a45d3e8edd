import { useSessions } from "../../api/traces";
import { Page, PageHeader } from "../../components/Page";
import { NoSessions } from "../agents/NoSessions";
import { SessionRows } from "../flows/SessionRows";

export function SessionList() {
  return (
    <Page>
      <PageHeader title="Sessions" summary="Every session of every host, the latest first" />
      <SessionRows query={useSessions()} panel="sessions">
        <NoSessions title="No sessions yet">its sessions arrive here, the earlier ones too</NoSessions>
      </SessionRows>
    </Page>
  );
}
