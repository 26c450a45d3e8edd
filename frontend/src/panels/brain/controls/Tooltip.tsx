import { count } from "../../../components/count";
import { NodeGlyph } from "../../../design/NodeGlyph";
import { useStore } from "../../../store";
import { groupName } from "../model/groups";
import type { Pointed, Sky } from "../sky/Sky";
import { Workers } from "./Workers";

/** Says what is under the pointer or the keyboard's cursor, to screen readers too. */
export function Tooltip({ sky }: { sky: Sky }) {
  const pointed = useStore(sky.pointed);
  return <div aria-live="polite">{pointed && <Card sky={sky} pointed={pointed} />}</div>;
}

function Card({ sky, pointed: { body, card, y } }: { sky: Sky; pointed: Pointed }) {
  const { node, neighbours } = body;
  const detail =
    node.type === "unresolved" ? "Linked to, but not written yet." : (node.description ?? node.path);
  return (
    <div
      className="brain-tooltip"
      style={{
        left: card.left,
        top: card.top,
        width: card.right - card.left,
        height: card.bottom - card.top,
      }}
      data-side={card.top < y ? "above" : "below"}
    >
      <div role="tooltip">
        <strong>{node.title}</strong>
        {detail && <p>{detail}</p>}
        <small>
          <NodeGlyph type={node.type} color={sky.content.look.groupColor(node.group)} size={11} />
          <span className="truncate">
            {groupName(node.group)} · {count(neighbours.length, "link")}
            {node.status && ` · ${node.status}`}
          </span>
        </small>
        <Workers sky={sky} body={body} />
      </div>
    </div>
  );
}
