import { patchBoard } from "../api/agents";
import { type JobList, patchCrons, refreshOutput } from "../api/crons";
import { refreshDocuments } from "../api/documents";
import { refreshDates, refreshFacets } from "../api/facets";
import { refreshFlows } from "../api/flows";
import { patchGraph } from "../api/graph";
import { patchHosts } from "../api/hosts";
import { patchIcons } from "../api/icons";
import { refreshLint, refreshLintSoon } from "../api/lint";
import { refreshFacts } from "../api/memory";
import { patchNeeds, refreshApprovals } from "../api/needs";
import { refreshNotes } from "../api/notes";
import { refreshProjects } from "../api/projects";
import { refreshSearch } from "../api/search";
import { refreshExposures, refreshShares } from "../api/shares";
import { refreshStats } from "../api/stats";
import { patchIndexStatus } from "../api/status";
import { refreshSessionFiles, refreshSessions } from "../api/traces";
import type { BoardChange, FilesChange, IndexStatus, VaultChange } from "../api/types";
import { refreshUse, refreshUseOfCopies } from "../api/use";
import { refreshWhispers } from "../api/whisper";
import { refreshWorkplaces } from "../api/workplaces";
import { editedFiles } from "./edits";

/** What each event of the live stream does. */
export const HANDLERS = {
  agents(change: BoardChange) {
    patchBoard(change);
    refreshFlows(change);
    refreshSessions(change);
    refreshProjects();
    refreshStats();
    refreshWorkplaces();
  },
  approvals: refreshApprovals,
  assets: refreshNotes,
  "cron-output": refreshOutput,
  crons(list: JobList) {
    patchCrons(list);
    refreshProjects();
    refreshStats();
  },
  files(change: FilesChange) {
    refreshWorkplaces();
    refreshSessionFiles(change);
    refreshLintSoon();
    refreshProjects();
    refreshUse();
  },
  hosts(list: Parameters<typeof patchHosts>[0]) {
    patchHosts(list);
    refreshUseOfCopies(list.hosts);
  },
  icons: patchIcons,
  index(status: IndexStatus) {
    patchIndexStatus(status);
    refreshSearch(status);
    refreshDates();
  },
  memory: refreshFacts,
  needs: patchNeeds,
  shares: refreshShares,
  use: refreshUse,
  vault(change: VaultChange) {
    patchGraph(change);
    editedFiles.set(change.files);
    refreshDocuments(change);
    refreshExposures();
    refreshFacets();
    refreshLint();
    refreshProjects();
    refreshUse();
    refreshNotes();
  },
  whisper: refreshWhispers,
};
