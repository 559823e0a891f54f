import type { ToolsByServer } from "../agents/tables.ts";
import type { Budget, Place, ResolvedRuntime, RuntimeOverrides } from "./schemas.ts";
import type { WorkflowTask } from "./workflows/task.ts";

// An execution's object stores these, so they change only by addition.

/** Servers by id, and tools by their server's name. A missing field narrows nothing. */
export type Selection = { serverIds?: string[]; disabledTools?: ToolsByServer; allowedTools?: ToolsByServer };

/** An agent as it was when the execution started. `agent` is null for a chat's own assistant. */
export type Profile = {
  agent: { id: string; name: string } | null;
  instructions: string;
  boundary: Selection;
  systemTools: string[];
  spawnTargets: { id: string; name: string; description: string }[];
};

export type AgentTask = {
  kind: "agent";
  profile: Profile;
  runtime: ResolvedRuntime;
  prompt: string;
  /** The ended execution whose conversation goes on. */
  previousId?: string;
  /** A workflow node's. It holds for this execution alone. */
  selection?: Selection;
};

export type Task = AgentTask | WorkflowTask;

/** What an execution passes on to all that it starts. */
export type Lineage = {
  organizationId: string;
  memberId: string;
  /** The key or the grant that started the root. Revoking it stops them all. */
  keyId?: string;
  budget: Budget;
  place: Place | null;
  chat?: { overrides: RuntimeOverrides; selection: Selection; withoutNetwork?: boolean };
};

export type Setup<Kind extends Task = Task> = Lineage & {
  id: string;
  rootId: string;
  parentId: string | null;
  depth: number;
  task: Kind;
};
