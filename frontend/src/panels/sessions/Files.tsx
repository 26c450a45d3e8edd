import { FileText, Pencil } from "lucide-react";
import { useSessionFiles } from "../../api/traces";
import { count, formatNumber } from "../../components/count";
import { ShowMore } from "../../components/ShowMore";
import { Fact, Waiting } from "./Fact";
import { fromFolder } from "./wording";

export function Files({ sessionId, cwd }: { sessionId: string; cwd: string | null }) {
  const query = useSessionFiles(sessionId);
  if (!query.data) return <Waiting title="Files" query={query} />;
  const { files, elsewhere, counts, undetermined } = query.data;
  const listed = [
    ...files.map((file) => ({ ...file, name: fromFolder(file.path, cwd) })),
    ...elsewhere.map((file) => ({ ...file, name: `${file.machine} ${file.path}` })),
  ].sort((one, other) => Number(other.access === "write") - Number(one.access === "write"));
  const unlisted = counts.read + counts.written - files.length;
  const gaps = [
    unlisted > 0 && `${count(unlisted, "more file")} not listed`,
    undetermined.unnamed > 0 && `${count(undetermined.unnamed, "use")} of files that could not be named`,
    undetermined.unread > 0 && `${count(undetermined.unread, "script")} not read`,
    undetermined.unknownCommands > 0 && count(undetermined.unknownCommands, "unknown command"),
  ].filter(Boolean);
  return (
    <Fact title="Files" note={`${formatNumber(counts.written)} written · ${formatNumber(counts.read)} read`}>
      <ShowMore items={listed} step={12}>
        {(shown) => (
          <ul className="facts-files">
            {shown.map(({ name, path, access, certain }) => (
              <li key={name} data-access={access} title={path}>
                {access === "write" ? (
                  <Pencil role="img" aria-label="Written" />
                ) : (
                  <FileText role="img" aria-label="Read" />
                )}
                <span>
                  {name} {!certain && <small>perhaps</small>}
                </span>
              </li>
            ))}
          </ul>
        )}
      </ShowMore>
      {gaps.length > 0 && <small>{gaps.join(", ")}.</small>}
    </Fact>
  );
}
