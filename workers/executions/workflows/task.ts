import type { JsonObject } from "../../platform/json.ts";
import type { ResolvedRuntime } from "../schemas.ts";
import type { Profile, Selection } from "../setup.ts";
import type { Definition } from "./definition.ts";

/** The agents of a workflow, as they were at one moment. */
export type Cast = {
  /** By the agent's name. */
  profiles: Record<string, Profile>;
  /** By the node's name. */
  settings: Record<string, { runtime: ResolvedRuntime; selection: Selection }>;
};

export type WorkflowTask = Cast & {
  kind: "workflow";
  workflowId: string;
  workflowName: string;
  workflowVersion: number;
  definition: Definition;
  input: JsonObject;
};
