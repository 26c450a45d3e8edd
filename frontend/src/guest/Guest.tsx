import { ChevronLeft, Moon, Sun } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useMemo } from "react";
import { IconButton } from "../components/Button";
import { count } from "../components/count";
import { Loaded } from "../components/Loaded";
import { Rings } from "../components/Rings";
import { Mark } from "../design/Mark";
import { groupColors } from "../design/palette";
import { useTheme } from "../design/theme";
import { useSettled } from "../palette/useSettled";
import { useRoute } from "../routing";
import { formatMoment } from "../time/moment";
import { Contents } from "./Contents";
import { GuestNote } from "./GuestNote";
import { isMissing, MAX_QUERY, noteHref, type Shared, useHits, useLiveEdits, useShared } from "./link";

const GuestSky = lazy(() => import("./GuestSky"));

export function Guest() {
  const query = useShared();
  if (isMissing(query.error)) return <DeadLink />;
  if (query.data) return <Visit shared={query.data} />;
  return (
    <Frame title="Shared notes">
      <main className="guest-alone">
        <h1 className="visually-hidden">Shared notes</h1>
        <Loaded query={query} what="the notes">
          {() => null}
        </Loaded>
      </main>
    </Frame>
  );
}

function Frame({ title, heading, children }: { title: string; heading?: ReactNode; children: ReactNode }) {
  const { theme, choose } = useTheme();
  const other = theme === "dark" ? "light" : "dark";
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <div className="guest">
      <header className="guest-bar">
        <Mark size={28} />
        <div>{heading ?? <span className="guest-name">Armillary</span>}</div>
        <IconButton
          icon={other === "light" ? Sun : Moon}
          label={`Use the ${other} theme`}
          onClick={() => choose(other)}
        />
      </header>
      {children}
    </div>
  );
}

function DeadLink() {
  return (
    <Frame title="This link has gone quiet">
      <main className="guest-alone">
        <div className="state" role="status">
          <Rings mood="empty" />
          <h1>This link has gone quiet</h1>
          <p>
            It may have expired or been withdrawn, or part of it was lost in copying. Whoever sent it can give
            you a new one.
          </p>
        </div>
      </main>
    </Frame>
  );
}

function Visit({ shared }: { shared: Shared }) {
  useLiveEdits();
  const { target, params } = useRoute();
  const { theme } = useTheme();
  const { nodes, expiresAt } = shared;
  const alone = nodes.length === 1;
  const path = target ?? (alone ? (nodes[0]?.id ?? null) : null);
  const typed = alone ? "" : (params.q ?? "").slice(0, MAX_QUERY);
  const settled = useSettled(typed, 150);
  const hits = useHits(typed.trim() && settled.trimStart());
  const searching = typed.trim() !== "";
  const groups = [...new Set(nodes.map((node) => node.group))].sort().join("\0");
  const color = useMemo(() => groupColors(groups.split("\0"), theme), [groups, theme]);
  const terms = [
    alone ? "Shared with you" : count(nodes.length, "note"),
    "read-only",
    expiresAt !== null && `until ${formatMoment(expiresAt)}`,
  ];
  const heading = (
    <>
      <a className="guest-name truncate" href={noteHref(null)}>
        {shared.title}
      </a>
      <small className="truncate">{terms.filter(Boolean).join(" · ")}</small>
    </>
  );

  return (
    <Frame title={nodes.find((node) => node.id === path)?.title ?? shared.title} heading={heading}>
      <main
        className={alone ? "guest-alone" : "guest-folder"}
        data-reading={path ? "" : undefined}
        data-searching={searching ? "" : undefined}
      >
        {!path && <h1 className="visually-hidden">{shared.title}</h1>}
        {!alone && <Contents nodes={nodes} open={path} typed={typed} hits={hits} color={color} />}
        {path && (
          <GuestNote key={path} path={path} anchor={params.at ?? null} nodes={nodes} color={color}>
            {!alone && (
              <a className="guest-back" href={noteHref(null, { q: typed })}>
                <ChevronLeft />
                {searching ? "Results" : "All notes"}
              </a>
            )}
          </GuestNote>
        )}
        {!alone && (
          <Suspense>
            <GuestSky
              shared={shared}
              open={path}
              hits={searching ? hits.data?.hits : undefined}
              color={color}
            />
          </Suspense>
        )}
      </main>
    </Frame>
  );
}
