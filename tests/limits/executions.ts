// Limits within an execution.
import { expect, onTestFinished } from "vitest";
import { limits } from "../../workers/platform/limits.ts";
import { listen } from "../fixtures/http.ts";
import { addAgent } from "../support/agents.ts";
import { run, until } from "../support/executions.ts";
import { type ScriptedModel, scriptedModel } from "../support/models.ts";
import type { Json, Patchbay } from "../support/patchbay.ts";
import { forThisTest } from "../support/setup.ts";
import { addWorkflow } from "../support/workflows.ts";
import { names, PATIENCE_MS, refusalOf, type Trial, type Trials, times } from "./trial.ts";

export type Call = [tool: string, input: object];

export async function modelSaying(patchbay: Patchbay, reply: ScriptedModel["reply"]): Promise<ScriptedModel> {
  const model = await scriptedModel(patchbay);
  onTestFinished(() => model.close());
  return Object.assign(model, { reply });
}

async function ending({ api }: Patchbay, id: string): Promise<Json> {
  const read = async () => (await api("GET", `/api/executions/${id}`)).body;
  await expect
    .poll(async () => (await read()).status, { timeout: PATIENCE_MS, interval: 200 })
    .toMatch(/completed|failed/);
  return read();
}

/** Has an agent make the calls of each turn, and returns the first refusal that its model is told of. */
export async function refusalAmong(
  patchbay: Patchbay,
  turns: Call[][],
  place: object = {},
  fields: object = {},
): Promise<string | undefined> {
  const remaining = turns.values();
  const model = await modelSaying(patchbay, ({ prompt }) => {
    if (prompt !== "Go.") return "Done for you.";
    const calls = remaining.next().value?.map(([tool, input]) => ({ name: `patchbay__${tool}`, input }));
    return calls ? { calls, usage: { input: 1, output: 1 } } : "Done.";
  });
  const { name } = await addAgent(patchbay, { tools: ["filesystem", "terminal", "web"], ...fields });
  const { errorMessage } = await ending(patchbay, await run(patchbay.api, name, "Go.", place));
  const results = model.requests.flatMap((request) => request.results);
  if (!errorMessage) expect(results).not.toEqual([]);
  return errorMessage ?? results.find(({ isError, text }) => isError || text.includes('"notSaved"'))?.text;
}

function inTurns(calls: Call[]): Call[][] {
  return [...Map.groupBy(calls, (_, at) => Math.floor(at / limits.callsPerTurn)).values()];
}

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
      return refusalAmong(patchbay, inTurns(calls));
    },
  },
  pageBytes: fetching((size) => `/0/${size}`),
  pageRedirects: fetching((size) => `/${size}/20`),
  async modelStreamBytes(patchbay, size) {
    const event = (delta: object, finish_reason: string | null = null) =>
      `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "a-model", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    const [token, end] = [event({ content: "a" }), `${event({}, "stop")}data: [DONE]\n\n`];
    const tokens = Math.floor((size - end.length) / token.length);
    const { url } = await forThisTest(
      listen((_request, response) => {
        response.writeHead(200, { "content-type": "text/event-stream" }).end(token.repeat(tokens) + end);
      }, "/v1"),
    );
    await patchbay.api("PUT", "/api/providers/talkative", {
      kind: "openai-compatible",
      baseUrl: url,
      defaultModel: "a-model",
    });
    onTestFinished(async () => void (await patchbay.api("DELETE", "/api/providers/talkative")));
    const { name, path } = await addAgent(patchbay, { provider: "talkative" });
    onTestFinished(async () => void (await patchbay.api("DELETE", path)));
    const { errorMessage, output } = await ending(patchbay, await run(patchbay.api, name));
    return errorMessage ?? void expect(output.length).toBe(tokens);
  },
  childrenPerExecution: {
    above: limits.childrenPerExecution + 1,
    async attempt(patchbay, size) {
      const { name } = await addAgent(patchbay);
      const calls = times(size, (): Call => ["spawn_agent", { agent_name: name, prompt: "Help.", wait: true }]);
      return refusalAmong(patchbay, inTurns(calls), {}, { spawnTargets: [name] });
    },
  },
  executionSetupBytes: {
    above: 3 * limits.executionSetupBytes,
    async attempt(patchbay, size) {
      await modelSaying(patchbay, () => "Done.");
      const system = "a".repeat(limits.instructionLength);
      const nodes: Record<string, object> = {};
      // Each node holds its agent's instructions, and some settings.
      for (const node of names(Math.floor(size / (system.length + 1000)))) {
        const { name, path } = await addAgent(patchbay, { system });
        onTestFinished(async () => void (await patchbay.api("DELETE", path)));
        nodes[node] = { agent: name, prompt: "Go." };
      }
      const { id: workflowId } = await addWorkflow(patchbay.api, nodes);
      return refusalOf(
        patchbay,
        () => patchbay.api("POST", "/api/executions", { workflowId }),
        async ({ id }) => expect(await ending(patchbay, id)).toMatchObject({ status: "completed" }),
      );
    },
  },
};
