import { useState } from "react";
import { Segmented } from "../components/Segmented";
import { extentsAround } from "./extents";
import { ShareDialog } from "./ShareDialog";

const CHOICES = [
  { value: "note", label: "This note" },
  { value: "folder", label: "Its folder" },
] as const;

/** Shares the note at `path`, or its folder. */
export default function ShareNote({ path, onClose }: { path: string; onClose: () => void }) {
  const [note, folder] = extentsAround(path);
  const [kind, setKind] = useState<"note" | "folder">("note");
  const extent = kind === "note" ? note : folder;
  return (
    <ShareDialog extent={extent} onClose={onClose}>
      {folder && (
        <div className="share-choice">
          <Segmented label="What to share" value={kind} options={CHOICES} onChange={setKind} />
          {kind === "folder" && <code className="truncate">{folder.path}/</code>}
        </div>
      )}
    </ShareDialog>
  );
}
