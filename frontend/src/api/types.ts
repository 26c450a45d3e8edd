import type { components } from "./schema";

type Schemas = components["schemas"];

export type GraphNode = Schemas["Node"];
export type GraphEdge = Schemas["Edge"];
export type Graph = Schemas["Graph"];
export type Note = Schemas["Note"];
export type Mention = Schemas["Mention"];
export type Inbox = Schemas["Inbox"];
export type IndexStatus = Schemas["IndexStatus"];
export type Status = Schemas["Status"];
export type Session = Schemas["Session"];
export type SessionState = Session["state"];
export type Subagent = Schemas["Subagent"];
export type Board = Schemas["Board"];
export type Icons = Schemas["Icons"];
export type Host = Schemas["HostView"];
export type HostList = Schemas["HostList"];
export type Invitation = Schemas["Invitation"];
export type Flow = Schemas["Flow"];
export type FlowRow = Schemas["FlowRow"];
export type Span = Schemas["Span"];
export type Tick = Schemas["Tick"];
export type GraphDelta = Schemas["GraphDelta"];
export type VaultChange = Schemas["VaultChange"];
export type BoardChange = Schemas["BoardChange"];
/** The client widens a pair to a list. */
export type Hit = Omit<Schemas["Hit"], "highlights" | "titleHighlights"> &
  Record<"highlights" | "titleHighlights", number[][]>;
export type Answer = Schemas["Answer"];
export type AnswerDetails = Schemas["Details"];
export type AskLine = Schemas["Line"];
export type AskStatus = Schemas["AskStatus"];
export type ConversationHead = Schemas["ConversationHead"];
export type Grounds = Omit<Schemas["MetaLine"], "type">;
export type NoteRef = Schemas["NoteRef"];
export type Turn = Schemas["Turn"];
export type Need = Schemas["Need"];
export type NeedList = Schemas["NeedList"];
export type Approval = Schemas["Approval"];
export type ApprovalHead = Schemas["ApprovalHead"];
export type Decision = Schemas["Decision"];
export type Presence = Schemas["Presence"];
export type Workplace = Schemas["Workplace"];
export type SessionFiles = Schemas["SessionFiles"];
export type SessionOverview = Schemas["SessionOverview"];
export type Trace = Schemas["Trace"];
export type TraceDetail = Schemas["TraceDetail"];
export type TraceEntry = Schemas["TraceEntry"];
export type TraceSummary = Schemas["TraceSummary"];
export interface FilesChange {
  sessions: string[];
}
export type Stats = Schemas["Stats"];
export type Cost = Schemas["Cost"];
