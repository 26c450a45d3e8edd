import { count } from "../../../components/count";
import { NodeGlyph } from "../../../design/NodeGlyph";
import { useStore } from "../../../store";
import { groupName } from "../model/groups";
import { colorOf } from "../paint/frame";
import type { Pointed } from "../sky/pointed";
import type { Sky } from "../sky/Sky";
import { Workers } from "./Workers";

/** Says what is under the pointer or the keyboard's cursor, to screen readers too. */
export function Tooltip({ sky }: { sky: Sky }) {
  const pointed = useStore(sky.pointed);
  return <div aria-live="polite">{pointed && <Card sky={sky} pointed={pointed} />}</div>;
}

function Card({ sky, pointed: { body, card, y } }: { sky: Sky; pointed: Pointed }) {
  const { node, neighbours } = body;
  const { look, colouring = null, walk } = sky.content;
  const hops = walk?.hops.get(body);
  const facts = [
    colouring?.of.get(body)?.name ?? groupName(node.group),
    count(neighbours.length, "link"),
    hops ? `${count(hops, "hop")} away` : node.status,
  ];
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
          <NodeGlyph type={node.type} color={colorOf(body, { look, colouring })} size={11} />
          <span className="truncate">{facts.filter(Boolean).join(" · ")}</span>
        </small>
        <Workers sky={sky} body={body} />
      </div>
    </div>
  );
}
