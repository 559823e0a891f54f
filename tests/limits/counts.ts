// Limits on how many of a thing there can be. None can be far exceeded, so each is tried with one too many.
import { expect, onTestFinished } from "vitest";
import { limits } from "../../workers/platform/limits.ts";
import { until } from "../support/executions.ts";
import { addMember } from "../support/members.ts";
import { created, type Json, type Patchbay, type Reply } from "../support/patchbay.ts";
import { gitRepository, registerRepository } from "../support/stdio.ts";
import { storedRows, writeStored } from "../support/stored.ts";
import { addWorkflow, definitionOf } from "../support/workflows.ts";
import { modelSaying } from "./executions.ts";
import { idleServer, nowhere } from "./nowhere.ts";
import { type LimitName, refusalOf, type Trial, type Trials } from "./trial.ts";

type Add = (name: string) => Promise<Reply>;

const UNIQUE = ["id", "name", "hash", "key", "model"];

const inOneOrganization = (row: Json, last: Json) => row.organization_id === last.organization_id;

/** Copies the table's last row until `size` rows count. Requests would take minutes for that. */
export function fill(
  patchbay: Patchbay,
  table: string,
  size: number,
  counts: Counted["counts"] = inOneOrganization,
  unique = UNIQUE,
): void {
  const rows = storedRows(patchbay)[table];
  const missing = size - rows.filter((row) => counts(row, rows.at(-1))).length;
  const columns = Object.keys(rows[0]).map((column) => (unique.includes(column) ? `'copy-' || n` : `"${column}"`));
  writeStored(
    patchbay,
    `with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${missing})
     insert into ${table} select ${columns} from numbers, (select * from ${table} order by rowid desc limit 1)`,
  );
  const key = unique.find((column) => column in rows[0]);
  onTestFinished(() => writeStored(patchbay, `delete from ${table} where "${key}" like 'copy-%'`));
}

type Counted = {
  table: string;
  counts?(row: Json, last: Json): boolean;
  /** The columns in which the copies must differ. */
  unique?: string[];
  says?: Trial["says"];
  prepare(patchbay: Patchbay): Add | Promise<Add>;
};

export function counted(limit: LimitName, { table, counts, unique, says, prepare }: Counted): Trials {
  async function attempt(patchbay: Patchbay, size: number) {
    const add = await prepare(patchbay);
    const first = await add(`first${size}`);
    expect(first.status, first.text).toBeLessThan(300);
    fill(patchbay, table, size - 1, counts, unique);
    return refusalOf(patchbay, () => add(`last${size}`));
  }
  return { [limit]: { attempt, above: limits[limit] + 1, says } };
}

function sending(method: string, request: (name: string) => [path: string, body: object]): Counted["prepare"] {
  return ({ api }) =>
    (name) =>
      api(method, ...request(name));
}

export const COUNTS: Trials = {
  ...counted("serversPerOrganization", {
    table: "servers",
    prepare: sending("POST", (name) => ["/api/mcp/servers", idleServer({ name })]),
  }),
  ...counted("keysPerMember", {
    table: "api_keys",
    counts: (row, last) => row.member_id === last.member_id,
    async prepare(patchbay) {
      const { api } = await addMember(patchbay);
      return (name) => api("POST", "/api/keys", { name, scopes: ["mcp"] });
    },
  }),
  ...counted("invitationsPerOrganization", {
    table: "invitations",
    prepare: sending("POST", (name) => ["/api/invitations", { email: `${name}@example.com` }]),
  }),
  ...counted("secretsPerOrganization", {
    table: "organization_secrets",
    prepare: sending("PUT", (name) => [`/api/secrets/${name.toUpperCase()}`, { value: "a" }]),
  }),
  ...counted("repositoriesPerOrganization", {
    table: "repositories",
    prepare: sending("POST", (name) => ["/api/repos", { name, url: gitRepository({ a: "" }).folder }]),
  }),
  ...counted("agentsPerOrganization", {
    table: "agents",
    prepare: sending("POST", (name) => ["/api/agents", { name, system: "Help." }]),
  }),
  ...counted("teamsPerOrganization", {
    table: "teams",
    prepare: sending("POST", (name) => [
      "/api/teams/with-members",
      { team: { name, displayName: name }, memberAgentNames: [] },
    ]),
  }),
  ...counted("providersPerOrganization", {
    table: "providers",
    prepare: sending("PUT", (name) => [`/api/providers/${name}`, { kind: "openai", baseUrl: nowhere.url }]),
  }),
  ...counted("pricesPerOrganization", {
    table: "model_prices",
    prepare: sending("PUT", (model) => ["/api/model-prices", { model, input: 1, output: 1 }]),
  }),
  ...counted("workflowsPerOrganization", {
    table: "workflows",
    prepare: sending("POST", () => ["/api/workflows", { parsed: definitionOf() }]),
  }),
  ...counted("chatsPerMember", { table: "chats", prepare: sending("POST", () => ["/api/chats", {}]) }),
  ...counted("workspacesPerMember", {
    table: "workspaces",
    counts: (row, last) => row.owner_id === last.owner_id,
    async prepare(patchbay) {
      const repositoryId = await registerRepository(patchbay, gitRepository({ a: "" }).folder);
      return (name) => patchbay.api("POST", "/api/workspaces", { repositoryId, name });
    },
  }),
  ...counted("unfinishedExecutionsPerMember", {
    table: "executions",
    counts: ({ due_at }) => due_at !== null,
    async prepare({ api }) {
      const workflowId = (await addWorkflow(api)).id;
      return async () => {
        const reply = await api("POST", "/api/executions", { workflowId });
        if (reply.status === 201) await until(api, reply.body.id, "waiting_for_input");
        return reply;
      };
    },
  }),
  ...counted("turnsPerChat", {
    table: "executions",
    counts: (row, last) => row.chat_id === last.chat_id,
    async prepare(patchbay) {
      await modelSaying(patchbay, () => "Done.");
      const path = `/api/chats/${created(await patchbay.api("POST", "/api/chats", {})).id}`;
      return async () => {
        const reply = await patchbay.api("POST", `${path}/turns`, { text: "Hello." });
        await expect.poll(async () => (await patchbay.api("GET", path)).body.runningTurn).toBeNull();
        return reply;
      };
    },
  }),
};
