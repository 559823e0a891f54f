import type { Command } from "commander";
import { apiClient, type Client, namingOptions, Refusal, unwrap } from "../../client/api.ts";
import { CommandError, EXIT, usageError } from "../../client/errors.ts";
import { canPrompt, readInput } from "../../client/input.ts";
import { type JsonFlag, jsonOption, pathPart } from "../../client/options.ts";
import { note, print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { askText } from "../../client/prompts.ts";
import { refuseTokens } from "../../client/secret-arguments.ts";
import { type FollowOptions, follow } from "./follow.ts";
import { sendAnswer } from "./waits.ts";

type RunOptions = FollowOptions & { detach?: boolean; continue?: string; repo?: string; workspace?: string };

const CANCEL_MS = 10_000;
const OPTION_BY_FIELD = { session_id: "--continue", repo_path: "--repo", workspace_id: "--workspace" };
const NO_WAIT = "exit with 8 as soon as it waits for someone";
const RUN_EXAMPLES = examples(
  'agents run researcher "What changed this week?"',
  "git diff | patchbay agents run reviewer",
  'agents run researcher "And last week?" --continue <id>',
);

export function declareRuns(agents: Command): void {
  agents
    .command("run")
    .description("Give an agent a prompt, and follow its work. Ctrl-C cancels the run")
    .argument("<agent>", "its name", pathPart)
    .argument("[prompt...]", "what to do (default: standard input)")
    .option("--continue <id>", "go on with the conversation of a run that has ended")
    .option("--repo <name>", "a registered repository to work in")
    .option("--workspace <id>", "a workspace, in which it may change files")
    .option("-d, --detach", "only start it, and print its id")
    .option("--no-wait", NO_WAIT)
    .addOption(jsonOption())
    .addHelpText("after", RUN_EXAMPLES)
    .action(run);

  const onOne = (name: string, description: string, example = ""): Command =>
    agents
      .command(name)
      .description(description)
      .argument("<id>", "the run's id", pathPart)
      .addOption(jsonOption())
      .addHelpText("after", examples(`agents ${name} <id>${example}`));
  onOne("watch", "Follow a run from its start. Ctrl-C leaves it running").option("--no-wait", NO_WAIT).action(watch);
  onOne("answer", "Answer a run's question, or decide on its plan", " decision=accept")
    .argument("[values...]", "name=value pairs")
    .action(answer);
  onOne("cancel", "Cancel a run, with all that it has started").action(async (id: string, { json }: JsonFlag) => {
    const execution = await unwrap(apiClient().executions[":id"].cancel.$post({ param: { id } }));
    if (json) printJson(execution);
    else print("The run is cancelled.");
  });
}

/** `on`, not `once`: Ctrl-C arrives twice, from the terminal and through npm. */
function onInterrupt(): AbortController {
  const interrupt = new AbortController();
  process.on("SIGINT", () => interrupt.abort());
  return interrupt;
}

async function promptOf(words: string[]): Promise<string> {
  refuseTokens(words, "Give the prompt on standard input.");
  if (words.length === 0 && canPrompt()) return askText("What should it do?");
  return words.length === 0 || words.join() === "-" ? readInput("-") : words.join(" ");
}

async function run(name: string, words: string[], options: RunOptions): Promise<void> {
  const api = apiClient();
  const prompt = await promptOf(words);
  if (prompt.trim() === "") throw usageError("The prompt is empty.", "Give it after the agent's name, or pipe it in.");
  const json = { prompt, session_id: options.continue, repo_path: options.repo, workspace_id: options.workspace };
  // Before the start, so that no Ctrl-C can leave behind a run whose id nobody has seen.
  const interrupt = onInterrupt();
  const { execution_id: id } = await unwrap(api.agents[":name"].run.$post({ param: { name }, json })).catch(
    namingOptions(OPTION_BY_FIELD),
  );
  if (options.detach) return options.json ? printJson({ id }) : print(id);

  note(`Run ${id}`, "dim");
  await follow(api, id, options, interrupt);
  if (!interrupt.signal.aborted) return conclude(api, id, options);
  throw await cancelled(api, id);
}

async function cancelled(api: Client, id: string): Promise<CommandError> {
  const exitCode = EXIT.interrupted;
  try {
    await unwrap(
      api.executions[":id"].cancel.$post({ param: { id } }, { init: { signal: AbortSignal.timeout(CANCEL_MS) } }),
    );
    return new CommandError("The run is cancelled.", { exitCode });
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    const hasEnded = error instanceof Refusal && error.body.code === "ended";
    const hint = hasEnded ? undefined : `The run may go on. Stop it with \`patchbay agents cancel ${id}\`.`;
    return new CommandError(error.message, { exitCode, hint });
  }
}

async function watch(id: string, options: FollowOptions): Promise<void> {
  const api = apiClient();
  const interrupt = onInterrupt();
  await follow(api, id, options, interrupt);
  if (!interrupt.signal.aborted) return conclude(api, id, options);
  const hint = `Stop it with \`patchbay agents cancel ${id}\`.`;
  throw new CommandError("The run goes on.", { exitCode: EXIT.interrupted, hint });
}

async function conclude(api: Client, id: string, { json }: JsonFlag): Promise<void> {
  const execution = await unwrap(api.executions[":id"].$get({ param: { id } }));
  const { status, errorMessage = "", durationMs, tokenUsage, cost } = execution;
  if (json) printJson(execution);
  if (status === "failed") throw new CommandError(`The run failed. ${errorMessage}`);
  if (status === "cancelled") throw new CommandError(errorMessage || "The run was cancelled.");
  if (status !== "completed") {
    const hint = `Follow it again with \`patchbay agents watch ${id}\`.`;
    throw new CommandError("The run waits.", { exitCode: EXIT.waiting, hint });
  }
  const price = cost.estimated === null ? "" : `, about $${cost.estimated.toFixed(4)}`;
  const tokens = tokenUsage.inputTokens + tokenUsage.outputTokens;
  note(`Completed in ${((durationMs ?? 0) / 1000).toFixed(1)} s, with ${tokens} tokens${price}.`, "dim");
}

async function answer(id: string, words: string[], { json }: JsonFlag): Promise<void> {
  refuseTokens(words, "Answer in the dashboard, or at the prompt of `patchbay agents watch`.");
  const api = apiClient();
  const { waitingFor = [] } = await unwrap(api.executions[":id"].$get({ param: { id } }));
  const questions = waitingFor.filter((wait) => "fields" in wait);
  const question = questions.find(({ executionId }) => executionId === id) ?? questions[0];
  if (question === undefined) {
    throw new CommandError("The run waits for no answer.", {
      hint: `\`patchbay agents watch ${id}\` shows how it stands.`,
    });
  }
  await sendAnswer(api, question, words);
  if (json) printJson({ id: question.executionId, node: question.node });
  else print("The run has your answer, and goes on.");
}
