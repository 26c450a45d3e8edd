import { patchBoard } from "../api/agents";
import { patchGraph } from "../api/graph";
import { patchIcons } from "../api/icons";
import { refreshNotes } from "../api/notes";
import { patchIndexStatus } from "../api/status";
import type { VaultChange } from "../api/types";
import { editedFiles } from "./edits";

/** What each event of the live stream does. */
export const HANDLERS = {
  agents: patchBoard,
  icons: patchIcons,
  index: patchIndexStatus,
  vault(change: VaultChange) {
    patchGraph(change);
    editedFiles.set(change.files);
    refreshNotes();
  },
};
