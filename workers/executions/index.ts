export { inlineLength } from "./agent/results.ts";
export { callingRun } from "./agent/run-access.ts";
export { openArtifact, saveArtifact } from "./artifacts.ts";
export { cancelFor, followFor, spawnFor } from "./delegation.ts";
export { Execution } from "./execution-object.ts";
export { abilityOf } from "./place.ts";
export { PROGRESS } from "./progress.ts";
export { wakeExecution } from "./stub.ts";
export {
  deleteExpiredExecutions,
  expireExecutions,
  stopExecutionsIn,
  wakeDueExecutions,
  wakeExecutionsOf,
} from "./upkeep.ts";
export { Pause } from "./work.ts";
export { listWorkflows } from "./workflows/records.ts";
export { runWorkflow } from "./workflows/run.ts";
