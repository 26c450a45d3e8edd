import { TriangleAlert } from "lucide-react";
import type { Note } from "../api/types";
import { Chip } from "../components/Chip";
import { href } from "../routing";
import { Backlinks } from "./Backlinks";
import { ProjectLink } from "./ProjectLink";
import { Properties } from "./Properties";
import { Prose } from "./Prose";
import { Related } from "./Related";
import { Use } from "./Use";

function factsHref(path: string): string {
  const [, archived, topic] = /^@memory\/(archive\/)?(.*)\.md$/is.exec(path) ?? [];
  return href("memory", "facts", { topic, state: archived && "archived" });
}

function isProject({ type, path, frontmatter }: Note): boolean {
  return (
    type === "project" ||
    (!path.startsWith("@") && type !== "template" && Boolean(frontmatter.repo || frontmatter.dir))
  );
}

export function NoteView({ note }: { note: Note }) {
  const description = note.properties.find(({ name, html }) => name === "description" && html.length === 1)
    ?.html[0];
  // Leave out what the head of the page already says.
  const said: Record<string, boolean> = {
    description: description !== undefined,
    // Only the importer reads it.
    seal: note.path.startsWith("@memory/documents/"),
    tags: note.tags.length > 0,
    title: note.frontmatter.title === note.title,
    type: note.frontmatter.type === note.type,
  };
  return (
    <>
      <header className="note-head">
        <h1>{note.title}</h1>
        {description && <Prose className="note-description" html={`<p>${description}</p>`} />}
        {note.path.startsWith("@memory/") && note.type === "memory" && (
          <p>
            <Chip href={factsHref(note.path)}>Open these facts in Memory</Chip>
          </p>
        )}
        {isProject(note) && <ProjectLink id={note.id} />}
        {note.tags.length > 0 && (
          <ul className="note-tags" aria-label="Tags">
            {note.tags.map((tag) => (
              <li key={tag}>
                <Chip href={href("brain", null, { q: `#${tag}` })}>#{tag}</Chip>
              </li>
            ))}
          </ul>
        )}
      </header>
      {[...new Set(note.warnings)].map((warning) => (
        <p key={warning} className="note-warning">
          <TriangleAlert aria-label="Warning" />
          {warning}
        </p>
      ))}
      <Properties properties={note.properties.filter(({ name }) => said[name] !== true)} />
      {note.html.trim() ? (
        <Prose className="note-body" html={note.html} title={note.title} />
      ) : (
        <p className="note-aside">This note has no text yet.</p>
      )}
      <Backlinks target={note.path} heading="Backlinks" none="No other note links here." />
      <Use path={note.path} />
      <Related path={note.path} />
    </>
  );
}
