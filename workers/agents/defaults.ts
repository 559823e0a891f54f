import { DEFAULT_MODEL } from "../providers/index.ts";
import type { AgentRow, TeamRow } from "./tables.ts";

export const UNASSIGNED = "unassigned";

type Identity = Pick<TeamRow, "organizationId" | "ownerId" | "name" | "origin">;

/** An agent that has been given nothing. */
export function blankAgent(identity: Identity): AgentRow {
  return {
    ...blankRecord(identity),
    type: "technical",
    icon: "bot",
    color: "#6366f1",
    system: "",
    personality: "",
    capabilities: [],
    canTrigger: [],
    teamId: null,
    spawnTargetIds: [],
    ...DEFAULT_MODEL,
    reasoningEffort: null,
    planMode: false,
    systemTools: [],
    serverIds: [],
    disabledTools: {},
    allowedTools: {},
    pinnedTools: {},
    sourceRepoId: null,
    sourceFile: null,
    sourceSha: null,
    deletedAt: null,
    restoredAt: null,
  };
}

export function blankTeam(identity: Identity, leadId: string): TeamRow {
  return { ...blankRecord(identity), mission: "", leadId, parentId: null };
}

function blankRecord(identity: Identity): Omit<TeamRow, "mission" | "leadId" | "parentId"> {
  const now = new Date();
  const words = identity.name.split(/[-_]/).map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  const displayName = words.join(" ");
  return { ...identity, id: crypto.randomUUID(), displayName, description: "", createdAt: now, updatedAt: now };
}
