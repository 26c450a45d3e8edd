import { useSessions } from "../../api/traces";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { SessionRows } from "../flows/SessionRows";

export function SessionList() {
  return (
    <Page>
      <PageHeader title="Sessions" summary="Every session of every host, the latest first" />
      <SessionRows query={useSessions()} panel="sessions">
        <Empty title="No sessions yet">
          <p>
            <a href={href("hosts")}>Join a machine</a>. Its earlier sessions arrive too.
          </p>
        </Empty>
      </SessionRows>
    </Page>
  );
}
