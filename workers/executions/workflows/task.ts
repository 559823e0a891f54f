import type { JsonObject } from "../../platform/json.ts";

export type WorkflowTask = { kind: "workflow"; workflowId: string; workflowName: string; input: JsonObject };
