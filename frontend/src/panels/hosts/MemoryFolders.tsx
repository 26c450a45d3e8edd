import "./memoryFolders.css";
import { useMemoryFolders } from "../../api/assets";
import { count } from "../../components/count";
import { href } from "../../routing";

/** What Claude Code remembers on one host, project by project. Nothing, unless the host sends it. */
export function MemoryFolders({ hostId }: { hostId: number }) {
  const { data, error } = useMemoryFolders();
  const folders = data?.filter((folder) => folder.hostId === hostId) ?? [];
  if (error) return <p className="field-error">Its memory folders could not be listed. {error.message}</p>;
  if (folders.length === 0) return null;
  return (
    <div className="host-memory">
      <h3 className="eyebrow">Claude Code’s memory</h3>
      {folders.map(({ path, project, nodeId, files }) => (
        <details key={path}>
          <summary>
            {project ?? path.split("/").at(-2)} <span>{count(files.length, "file")}</span>
          </summary>
          <code>{path}</code>
          {project === null && <p>The host cannot tell which folder this is about.</p>}
          <ul>
            {nodeId && (
              <li>
                <a href={href("brain", nodeId)}>The project on the graph</a>
              </li>
            )}
            {files.map((file) => (
              <li key={file.name}>
                {file.nodeId ? <a href={href("brain", file.nodeId)}>{file.name}</a> : file.name}
              </li>
            ))}
          </ul>
        </details>
      ))}
    </div>
  );
}
