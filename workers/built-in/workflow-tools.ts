import { z } from "@hono/zod-openapi";
import { NEEDS_NO_AGENT } from "../access/index.ts";
import { listWorkflows, runWorkflow } from "../executions/index.ts";
import { PlaceChoice, Values } from "../executions/schemas.ts";
import { CREATES, defineTool, pick } from "./define.ts";
import { follow, started } from "./delegation-tools.ts";

// An agent starts nothing but its spawn targets, and a workflow can name any agent.

const list = defineTool({
  name: "list_workflows",
  description: "List the organization's workflows, each with its inputs.",
  role: "reads",
  needs: NEEDS_NO_AGENT,
  input: z.strictObject({}),
  async run({ env }, access) {
    return {
      workflows: (await listWorkflows(env, access)).map((each) => pick(each, ["name", "description", "input"])),
    };
  },
});

const run = defineTool({
  name: "run_workflow",
  description: "Start a workflow. Returns the execution's id, or with wait its result.",
  role: "works",
  hints: { ...CREATES, openWorldHint: true },
  needs: NEEDS_NO_AGENT,
  isRepeatable: true,
  input: z.strictObject({
    workflow_name: z.string().max(64),
    input: Values.optional(),
    wait: z.boolean().optional().describe("Go on as wait_for_execution does"),
    ...PlaceChoice.shape,
  }),
  async run({ env }, access, { workflow_name, wait, ...rest }) {
    const id = await runWorkflow(env, access, { workflowId: workflow_name, ...rest });
    return wait ? follow(env, access, id) : started(env, access, id);
  },
});

export const workflowTools = [list, run];
