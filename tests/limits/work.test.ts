// The limits within executions and workspaces, each at its value and far above.
import { patchbayForThisFile } from "../support/setup.ts";
import { EXECUTIONS } from "./executions.ts";
import { runTrials } from "./trial.ts";
import { WORKSPACES } from "./workspaces.ts";

runTrials(await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" }), { ...EXECUTIONS, ...WORKSPACES });
