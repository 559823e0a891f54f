// Limits within an execution, and those that the runner keeps in a workspace.
import { expect, onTestFinished } from "vitest";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { listen } from "../fixtures/http.ts";
import { addAgent } from "../support/agents.ts";
import { run, until } from "../support/executions.ts";
import { type ScriptedModel, scriptedModel } from "../support/models.ts";
import type { Json, Patchbay } from "../support/patchbay.ts";
import { forThisTest } from "../support/setup.ts";
import { addWorkspace } from "../support/workspaces.ts";
import { refusalOf, type Trial, type Trials, times } from "./trial.ts";

type Call = [tool: string, input: object];

export async function modelSaying(patchbay: Patchbay, reply: ScriptedModel["reply"]): Promise<ScriptedModel> {
  const model = await scriptedModel(patchbay);
  onTestFinished(() => model.close());
  return Object.assign(model, { reply });
}

async function ending({ api }: Patchbay, id: string): Promise<Json> {
  const read = async () => (await api("GET", `/api/executions/${id}`)).body;
  await expect.poll(async () => (await read()).status, { timeout: 50_000 }).toMatch(/completed|failed/);
  return read();
}

/** Has an agent make the calls of each turn, and returns the first refusal that its model is told of. */
async function refusalAmong(patchbay: Patchbay, turns: Call[][], place: object = {}): Promise<string | undefined> {
  const remaining = turns.values();
  const model = await modelSaying(patchbay, () => {
    const calls = remaining.next().value?.map(([tool, input]) => ({ name: `patchbay__${tool}`, input }));
    return calls ? { calls, usage: { input: 1, output: 1 } } : "Done.";
  });
  const { name } = await addAgent(patchbay, { tools: ["filesystem", "terminal", "web"] });
  const { errorMessage } = await ending(patchbay, await run(patchbay.api, name, "Go.", place));
  const results = model.requests.flatMap((request) => request.results);
  if (!errorMessage) expect(results).not.toEqual([]);
  return errorMessage ?? results.find(({ isError, text }) => isError || text.includes('"notSaved"'))?.text;
}

function inWorkspace(callsFor: (size: number) => Call[]): Trial["attempt"] {
  return async (patchbay, size) => {
    const { record } = await addWorkspace(patchbay, { a: "" });
    onTestFinished(async () => void (await patchbay.api("DELETE", `/api/workspaces/${record.id}`)));
    return refusalAmong(patchbay, [callsFor(size)], { workspace_id: record.id });
  };
}

const shell = (command: string, more = {}): Call => ["run_command", { command, ...more }];

/** `/<redirects>/<bytes>` is a page of that size, after that many redirects. */
function fetching(pathFor: (size: number) => string): Trial["attempt"] {
  return async (patchbay, size) => {
    const site = await forThisTest(
      listen(({ url = "" }, response) => {
        const [, redirects, bytes] = url.split("/").map(Number);
        if (redirects > 0) return response.writeHead(302, { location: `/${redirects - 1}/${bytes}` }).end();
        response.writeHead(200, { "content-type": "text/html" }).end("".padEnd(bytes, "<p>A short line.</p>"));
      }, ""),
    );
    return refusalAmong(patchbay, [[["fetch_page", { url: site.url + pathFor(size) }]]]);
  };
}

export const EXECUTIONS: Trials = {
  async promptLength(patchbay, size) {
    const model = await modelSaying(patchbay, () => "Done.");
    const [{ path }, prompt] = [await addAgent(patchbay), "語".repeat(size)];
    return refusalOf(
      patchbay,
      () => patchbay.api("POST", `${path}/run`, { prompt }),
      async ({ execution_id }) => {
        await until(patchbay.api, execution_id, "completed");
        expect(model.requests[0].prompt).toContain(prompt);
      },
    );
  },
  async modelReplyBytes(patchbay, size) {
    const answer = "a".repeat(size - 100);
    await modelSaying(patchbay, () => answer);
    const { errorMessage, output } = await ending(patchbay, await run(patchbay.api, (await addAgent(patchbay)).name));
    return errorMessage ?? void expect(output.length).toBe(answer.length);
  },
  callsPerTurn: {
    above: 100,
    attempt: (patchbay, size) => refusalAmong(patchbay, [times(size, (): Call => ["list_teams", {}])]),
  },
  artifactsPerExecution: {
    above: limits.artifactsPerExecution + 1,
    attempt(patchbay, size) {
      const calls = times(size, (): Call => ["save_artifact", { filename: "a.txt", content: "a" }]);
      return refusalAmong(patchbay, [...Map.groupBy(calls, (_, at) => Math.floor(at / limits.callsPerTurn)).values()]);
    },
  },
  pageBytes: fetching((size) => `/0/${size}`),
  pageRedirects: fetching((size) => `/${size}/20`),
  commandLength: inWorkspace((size) => [shell("true #".padEnd(size, "a"))]),
  maxCommandSeconds: inWorkspace((size) => [shell("true", { timeout_seconds: size })]),
  readFileBytes: {
    above: 5 * limits.readFileBytes,
    attempt: inWorkspace((size) => [
      shell(`yes 'A line.' | head -c ${size} > b`),
      ["read_file", { path: "b", lines: 1 }],
    ]),
  },
  // The call is part of a model's turn, whose own limit comes first.
  writeFileBytes: inWorkspace((size) => [["write_file", { path: "b", content: "a".repeat(size - 1000) }]]),
  workspaceDepth: inWorkspace((size) => [shell(`mkdir -p ${"d/".repeat(size)} && touch ${"d/".repeat(size)}b`)]),
  workspaceChangesBytes: inWorkspace((size) => [shell(`truncate -s ${size - MEBIBYTE} b`)]),
};
