import "./use.css";
import { type How, type NoteUsers, useNoteUsers } from "../api/use";
import { Age } from "../components/Age";
import { Chip } from "../components/Chip";
import { count, formatNumber } from "../components/count";
import { Loaded } from "../components/Loaded";
import { NextPage } from "../components/NextPage";
import { useNoteGlyph } from "../design/useNoteGlyph";
import { NEVER_USED_HREF, WAYS } from "../panels/brain/model/ways";
import { href, nodeHref } from "../routing";

type User = NoteUsers["users"][number];

const TOGETHER = "Used together with";
const HOSTS_NAMED = 4;

function inOrder(ways: Partial<Record<string, number>>): [string, number][] {
  return (Object.keys(WAYS) as How[]).flatMap((how) => (ways[how] ? [[WAYS[how], ways[how]]] : []));
}

/** Which sessions on which hosts have used a note, and with which other notes. */
export function Use({ path }: { path: string }) {
  const query = useNoteUsers(path);
  const glyph = useNoteGlyph();
  const first = query.data?.pages[0];
  return (
    <>
      <section className="backlinks note-use" aria-label="Use">
        <h2 className="eyebrow">Use {first?.count ? <span>{count(first.count, "session")}</span> : null}</h2>
        <Loaded query={query} what="its use">
          {({ pages }) =>
            first?.count ? (
              <>
                <Summary use={first} />
                <ul aria-label="Sessions that used it">
                  {pages
                    .flatMap((page) => page.users)
                    .map((user) => (
                      <UserRow key={`${user.host} ${user.session?.sessionId} ${user.lastAt}`} user={user} />
                    ))}
                </ul>
              </>
            ) : (
              <p>
                No agent has read it, changed it or been given it. A host with its own copy of the vault must
                say where: <code>config --vault FOLDER</code>.{" "}
                <a href={NEVER_USED_HREF}>See all the notes never used</a>
              </p>
            )
          }
        </Loaded>
        <NextPage query={query}>Show earlier sessions</NextPage>
      </section>
      {first && first.together.length > 0 && (
        <section className="backlinks note-use" aria-label={TOGETHER}>
          <h2 className="eyebrow">{TOGETHER}</h2>
          <ul>
            {first.together.map((note) => (
              <li key={note.path}>
                <a className="note-companion" href={nodeHref(note)} title={note.path}>
                  {glyph(note)}
                  <strong>{note.title}</strong>
                  <small>{count(note.sessions, "session")}</small>
                </a>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function Summary({ use: { byWay, byHost } }: { use: NoteUsers }) {
  const hosts = Object.entries(byHost).sort(([, a], [, b]) => b - a);
  const named = hosts.slice(0, HOSTS_NAMED).map(([host, sessions]) => `${formatNumber(sessions)} on ${host}`);
  if (hosts.length > HOSTS_NAMED) named.push(`more on ${count(hosts.length - HOSTS_NAMED, "other host")}`);
  return (
    <div className="note-ways">
      {inOrder(byWay).map(([way, sessions]) => (
        <Chip key={way}>
          {way} <b>{formatNumber(sessions)}</b>
        </Chip>
      ))}
      <span>{named.join(", ")}</span>
    </div>
  );
}

function UserRow({ user: { session, host, ways, lastAt } }: { user: User }) {
  const Row = session ? "a" : "div";
  const did = inOrder(ways).map(([way, times]) =>
    times > 1 && way !== WAYS.worked ? `${way} ×${formatNumber(times)}` : way,
  );
  return (
    <li>
      <Row className="note-user" href={session ? href("sessions", session.sessionId) : undefined}>
        <strong className="truncate">
          {session
            ? (session.prompt ?? session.project ?? session.sessionId)
            : "An agent with no known session"}
        </strong>
        <small>
          <Age since={lastAt} /> ago
        </small>
        <span>{[did.join(", "), host, session?.source].filter(Boolean).join(" · ")}</span>
      </Row>
    </li>
  );
}
