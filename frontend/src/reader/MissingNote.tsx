import { useGraph } from "../api/graph";
import { Empty } from "../components/States";
import { nodeHref } from "../routing";

const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function MissingNote({ target }: { target: string }) {
  const namesake = useGraph().data?.nodes.find(
    ({ path }) => path !== null && path !== target && fileName(path) === fileName(target),
  );
  return (
    <Empty title="No such note">
      <p>
        The vault has nothing at <code>{target}</code>.{" "}
        {namesake ? (
          <>
            It may have moved to <a href={nodeHref(namesake)}>{namesake.path}</a>.
          </>
        ) : (
          "It may have been renamed or deleted: try the graph's filter."
        )}
      </p>
    </Empty>
  );
}
