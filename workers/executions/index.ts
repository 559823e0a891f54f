export { inlineLength } from "./agent/results.ts";
export { callingRun } from "./agent/run-access.ts";
export { openArtifact, saveArtifact } from "./artifacts.ts";
export { cancelFor, followFor, spawnFor } from "./delegation.ts";
export { Execution } from "./execution-object.ts";
export { PROGRESS } from "./progress.ts";
export { wakeExecution } from "./stub.ts";
export { deleteExpiredExecutions, expireExecutions, wakeDueExecutions, wakeExecutionsOf } from "./upkeep.ts";
export { Pause } from "./work.ts";
