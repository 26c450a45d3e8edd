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
