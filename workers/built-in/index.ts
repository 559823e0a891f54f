import type { BuiltInTool } from "../calls/index.ts";
import { activityTools } from "./activity-tools.ts";
import { agentTools } from "./agent-tools.ts";
import { delegationTools } from "./delegation-tools.ts";
import { executionTools } from "./execution-tools.ts";
import { serverTools } from "./server-tools.ts";
import { fileTools } from "./system/file-tools.ts";
import { gitTools } from "./system/git-tools.ts";
import { pageTool } from "./system/page-tool.ts";
import { teamTools } from "./team-tools.ts";
import { workflowTools } from "./workflow-tools.ts";

/** Keep them few: each counts towards the 40 tools that some clients take in all. */
export const builtInTools: BuiltInTool[] = [
  ...serverTools,
  ...activityTools,
  ...agentTools,
  ...teamTools,
  ...delegationTools,
  ...workflowTools,
  ...executionTools,
  ...fileTools,
  ...gitTools,
  pageTool,
];
