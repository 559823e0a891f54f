import type { Next, Work } from "../work.ts";
import type { WorkflowTask } from "./task.ts";

export async function stepWorkflow(_work: Work<WorkflowTask>): Promise<Next> {
  return { end: { status: "failed", errorMessage: "Workflows cannot run." } };
}
