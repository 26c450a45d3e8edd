import type { Project } from "../../api/projects";
import { Age } from "../../components/Age";
import { formatNumber } from "../../components/count";

export function HotFiles({ project: { hotFiles } }: { project: Project }) {
  if (hotFiles.length === 0) return <p className="plot-reading">No agent has read or written a file here.</p>;
  const several = new Set(hotFiles.map(({ place }) => place)).size > 1;
  return (
    <table className="hot-files">
      <thead>
        <tr>
          {["File", "Sessions", "Reads", "Writes", "Last"].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {hotFiles.map(({ place, path, sessions, reads, writes, lastAt }) => {
          const whole = several ? `${place.split("/").at(-1)}/${path}` : path;
          const cut = whole.lastIndexOf("/") + 1;
          return (
            <tr key={`${place} ${path}`}>
              <th scope="row">
                <span>{whole.slice(0, cut)}</span>
                <wbr />
                {whole.slice(cut)}
              </th>
              <td>{formatNumber(sessions)}</td>
              <td>{formatNumber(reads)}</td>
              <td>{formatNumber(writes)}</td>
              <td>
                <Age since={lastAt} /> ago
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
