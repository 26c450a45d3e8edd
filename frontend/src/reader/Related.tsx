import { useRelated } from "../api/search";
import { Loaded } from "../components/Loaded";
import { PrivateMark } from "../components/PrivateMark";
import { useNoteGlyph } from "../design/useNoteGlyph";
import { nodeHref } from "../routing";

const HEADING = "Related, not yet linked";

export function Related({ path }: { path: string }) {
  const query = useRelated(path);
  const glyph = useNoteGlyph();
  return (
    <section className="backlinks" aria-label={HEADING}>
      <h2 className="eyebrow">{HEADING}</h2>
      <Loaded query={query} what="the related notes">
        {({ related }) =>
          related.length === 0 ? (
            <p>No unlinked note is close to this one.</p>
          ) : (
            <ul>
              {related.map((note) => (
                <li key={note.path}>
                  <a href={nodeHref(note)} title={note.path}>
                    {glyph(note)}
                    <strong>
                      {note.title} {note.private && <PrivateMark />}
                    </strong>
                  </a>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}
