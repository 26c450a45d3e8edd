import "./inbox.css";
import { BookOpen, Flag } from "lucide-react";
import { useInbox } from "../../api/notes";
import type { Inbox } from "../../api/types";
import { count } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Meter } from "../../components/Meter";
import { Page, PageHeader } from "../../components/Page";
import { ShowMore } from "../../components/ShowMore";
import { Empty } from "../../components/States";
import { Prose } from "../../reader/Prose";
import { href } from "../../routing";

export default function InboxPanel() {
  const inbox = useInbox();
  const { path, captures = [] } = inbox.data ?? {};
  return (
    <Page narrow>
      <PageHeader
        title="Inbox"
        summary={
          captures.length > 0 ? `${count(captures.length, "capture")} to file` : "Captures to file later"
        }
      >
        {path && (
          <a className="button button-outline" href={href("brain", path)}>
            <BookOpen />
            Open the note
          </a>
        )}
      </PageHeader>
      <Loaded query={inbox} what="the inbox">
        {(data) => <Captures inbox={data} />}
      </Loaded>
    </Page>
  );
}

function Captures({ inbox }: { inbox: Inbox }) {
  if (inbox.captures.length === 0) {
    return (
      <Empty title={inbox.path ? "The inbox is clear" : "This vault has no inbox"}>
        <p>
          {inbox.path ? "Add a line to " : "Create "}
          <code>{inbox.path ?? "inbox.md"}</code>
          {inbox.path ? "" : " at the top of the vault"}. Each paragraph shows here as a capture, until you
          file it.
        </p>
      </Empty>
    );
  }
  return (
    <>
      <Triage inbox={inbox} />
      <ShowMore items={inbox.captures} step={100}>
        {(shown) => (
          <ol className="captures" aria-label="Captures">
            {shown.map((capture, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: captures have no id, and two may read the same
              <li key={place}>
                <Prose html={capture.html} />
              </li>
            ))}
          </ol>
        )}
      </ShowMore>
    </>
  );
}

function Triage({ inbox: { lines, triageAt, readyForTriage } }: { inbox: Inbox }) {
  if (readyForTriage) {
    return (
      <p className="triage triage-ready">
        <Flag />
        <strong>Ready for triage</strong>
        <span>{count(lines, "line")}. File each capture where it belongs.</span>
      </p>
    );
  }
  return (
    <p className="triage">
      <Meter label="Lines until triage" tone="accent" value={lines} max={triageAt} />
      {count(lines, "line")}. Triage is due at {triageAt}.
    </p>
  );
}
