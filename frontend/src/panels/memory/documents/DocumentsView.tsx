import "./documents.css";
import { FileUp, RefreshCw, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type ImportedDocument, removeDocument, useDocuments } from "../../../api/documents";
import { Age } from "../../../components/Age";
import { Button, IconButton } from "../../../components/Button";
import { Chip } from "../../../components/Chip";
import { Confirm } from "../../../components/Confirm";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Empty } from "../../../components/States";
import { href } from "../../../routing";
import { useStore } from "../../../store";
import { UploadRow } from "./UploadRow";
import { MAX_MIB, upload, uploads } from "./uploads";

const FORMATS: Record<string, string> = { pdf: "PDF", docx: "Word", text: "Text", markdown: "Markdown" };

/** Takes files dropped anywhere in the window, where a near miss would open them in its place. */
function useDrop(): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") for (const file of event.dataTransfer.files) upload(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);
  return over;
}

export default function DocumentsView() {
  const query = useDocuments();
  const started = useStore(uploads);
  const over = useDrop();
  const picker = useRef<HTMLInputElement>(null);
  const refreshed = useRef<string | undefined>(undefined);
  const [doomed, setDoomed] = useState<ImportedDocument | null>(null);

  /** With a source, the one file chosen is that document's new version. */
  function pick(source?: string) {
    if (!picker.current) return;
    refreshed.current = source;
    picker.current.multiple = source === undefined;
    picker.current.click();
  }

  return (
    <div className="memo-column" tabIndex={-1}>
      <div className="drop" data-over={over || undefined}>
        <FileUp />
        <div>
          <p>Drop files here</p>
          <p className="memory-hint">
            PDF, Word, text or markdown, up to {MAX_MIB} MiB. For a new version, refresh its document below.
          </p>
        </div>
        <Button variant="primary" onClick={() => pick()}>
          Choose files
        </Button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            for (const file of target.files ?? []) upload(file, { source: refreshed.current });
            target.value = "";
          }}
        />
      </div>
      <ol className="uploads" aria-label="Imports" aria-live="polite">
        {started.map((each) => (
          <UploadRow key={each.id} upload={each} />
        ))}
      </ol>
      <Loaded query={query} what="the documents">
        {({ pages }) =>
          pages[0]?.total ? (
            <>
              <ol className="card memos" aria-label="Documents">
                {pages
                  .flatMap((page) => page.documents)
                  .map((each) => (
                    <Row key={each.path} document={each} onRefresh={pick} onDelete={() => setDoomed(each)} />
                  ))}
              </ol>
              <NextPage query={query} />
            </>
          ) : (
            <Empty title="No documents yet">
              <p>
                Add a manual or a paper above, or with <code>armillary import FILE</code>. It becomes a note
                that you and your agents can search. No agent is told any of it unasked.
              </p>
            </Empty>
          )
        }
      </Loaded>
      {doomed && (
        <Confirm
          title="Delete this document?"
          verb="Delete"
          action={() => removeDocument(doomed.path)}
          onClose={() => setDoomed(null)}
        >
          <p>
            The note <b>{doomed.title}</b> is deleted{doomed.edited && ", and your edits with it"}. The file
            that it came from is not touched.
          </p>
        </Confirm>
      )}
    </div>
  );
}

function Row(props: {
  document: ImportedDocument;
  onRefresh: (source: string) => void;
  onDelete: () => void;
}) {
  const { path, title, source, format, importedAt, edited } = props.document;
  return (
    <li className="memo">
      <a className="memo-text document-title" href={href("brain", path)} dir="auto">
        {title}
      </a>
      <div className="memo-about">
        <span className="provenance">
          {format && <span>{FORMATS[format] ?? format}</span>}
          <span>{source ?? "Put in the folder by hand"}</span>
          {importedAt !== null && (
            <span>
              <Age since={importedAt} /> ago
            </span>
          )}
        </span>
        {edited && source && <Chip tone="accent">Edited by you</Chip>}
      </div>
      <div className="memo-actions">
        {source && (
          <IconButton icon={RefreshCw} label="Refresh from a file" onClick={() => props.onRefresh(source)} />
        )}
        <IconButton icon={Trash2} label="Delete" onClick={props.onDelete} />
      </div>
    </li>
  );
}
