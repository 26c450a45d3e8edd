import { EyeOff, FileText, type LucideIcon, Paperclip } from "lucide-react";
import { type Extent, useExposure } from "../api/shares";
import { count } from "../components/count";
import { Loaded } from "../components/Loaded";

function Row({ icon: Icon, name, detail }: { icon: LucideIcon; name: string; detail?: string }) {
  return (
    <li>
      <Icon />
      <span>{name}</span>
      {detail && <small>{detail}</small>}
    </li>
  );
}

/** Exactly what a link shows, and what it covers but keeps back. */
export function Exposure({ extent }: { extent: Extent }) {
  const query = useExposure(extent);
  const inner = (path: string) => (extent.kind === "folder" ? path.slice(extent.path.length + 1) : path);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className="exposure" aria-label={`What a guest sees of ${extent.path}`} tabIndex={0}>
      <Loaded query={query} what="what a guest would see">
        {({ notes, attachments, withheld, overLimit }) => (
          <>
            <h3 className="eyebrow">
              A guest sees {notes.length > 0 ? count(notes.length, "note") : "nothing"}
            </h3>
            <ul>
              {notes.map(({ path, title }) => (
                <Row key={path} icon={FileText} name={title} detail={inner(path)} />
              ))}
            </ul>
            {overLimit > 0 && <p>Left out, as more than one link can hold: {count(overLimit, "note")}.</p>}
            {attachments.length > 0 && (
              <h3 className="eyebrow">And {count(attachments.length, "attachment")}</h3>
            )}
            <ul>
              {attachments.map((path) => (
                <Row key={path} icon={Paperclip} name={path} />
              ))}
            </ul>
            {withheld.length > 0 && <h3 className="eyebrow">Kept back as private or excluded</h3>}
            <ul>
              {withheld.map((path) => (
                <Row key={path} icon={EyeOff} name={inner(path)} />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </section>
  );
}
