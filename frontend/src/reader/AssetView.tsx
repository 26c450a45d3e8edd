import "./asset.css";
import { TriangleAlert } from "lucide-react";
import { useId, useState } from "react";
import { type AssetNote, useAsset } from "../api/assets";
import { Chip } from "../components/Chip";
import { Loaded } from "../components/Loaded";
import { toolName, versionName } from "./assetWords";
import { isHostMemory, Neighbours } from "./Neighbours";
import { Properties } from "./Properties";
import { Prose } from "./Prose";

interface AssetViewProps {
  id: string;
  /** The copy to start with. */
  copy?: string;
  /** Off where the caller already shows the name. */
  titled?: boolean;
}

/** A scanned skill, agent, command or memory file, with each host's copy a click away. */
export function AssetView({ id, copy, titled = true }: AssetViewProps) {
  const [chosen, setChosen] = useState(copy);
  const query = useAsset(id, chosen);
  // That copy is gone, and the others are still worth showing.
  if (chosen !== undefined && query.error) setChosen(undefined);
  return (
    <Loaded query={query} what="the file">
      {(asset) => {
        const description = asset.properties.find(({ name }) => name === "description")?.html.join(" ");
        const against = asset.copies.find((each) => each.id === asset.diff?.against);
        return (
          <>
            <header className="note-head">
              {titled && <h1>{asset.title}</h1>}
              {description && <Prose className="note-description" html={`<p>${description}</p>`} />}
            </header>
            <Copies asset={asset} chosen={chosen ?? asset.shown} onChoose={setChosen} />
            {asset.diff && against && (
              <details className="asset-diff" open={copy !== undefined}>
                <summary>How this differs from the copy on {against.host}</summary>
                <Prose html={asset.diff.html} />
              </details>
            )}
            {asset.warnings.map((warning) => (
              <p key={warning} className="note-warning">
                <TriangleAlert aria-label="Warning" />
                {warning}
              </p>
            ))}
            <Properties
              properties={asset.properties.filter(({ name }) => name !== "name" && name !== "description")}
            />
            <Prose className="note-body" html={asset.html} title={asset.title} />
            {asset.type === "memory" && (
              <>
                <Neighbours id={asset.id} heading="Project" keep={(node) => !isHostMemory(node)} />
                <Neighbours id={asset.id} heading="Linked memories" keep={isHostMemory} />
              </>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Copies(props: { asset: AssetNote; chosen: string; onChoose: (copy: string) => void }) {
  const { copies } = props.asset;
  const name = useId();
  const varied = copies.some((copy) => copy.version > 1);
  return (
    <div className="asset-copies" role="radiogroup" aria-label="Copies">
      {copies.map((copy) => (
        <label key={copy.id}>
          <input
            type="radio"
            name={name}
            checked={copy.id === props.chosen}
            onChange={() => props.onChoose(copy.id)}
          />
          <span className="asset-host">
            <strong>{copy.host}</strong>
            <span>{toolName(copy.tool)}</span>
            {varied && <Chip tone={copy.version > 1 ? "accent" : "plain"}>{versionName(copy.version)}</Chip>}
            {copy.disabled && <Chip>Disabled</Chip>}
          </span>
          <code>{copy.path}</code>
        </label>
      ))}
    </div>
  );
}
