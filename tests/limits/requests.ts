// Limits on what one request holds.
import { zipSync } from "fflate";
import { expect } from "vitest";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { uploadBundle } from "../support/bundles.ts";
import { created, type Json, type Patchbay } from "../support/patchbay.ts";
import { bareClient, endpoint, frame, post } from "../support/rpc.ts";
import { addRawServer } from "../support/setup.ts";
import { definitionOf } from "../support/workflows.ts";
import { fill } from "./counts.ts";
import { idleServer, nowhere } from "./nowhere.ts";
import { byName, names, refusalOf, sized, type Trial, type Trials, times } from "./trial.ts";

type Attempt = Trial["attempt"];
type Make<Value = Json> = (size: number) => Value;

/** The reply has the fields as they were given, or else what `shown` says. */
function storing(method: string, path: string, fields: Make, shown = fields, rest = () => ({})): Attempt {
  return (patchbay, size) =>
    refusalOf(
      patchbay,
      () => patchbay.api(method, path, { ...rest(), ...fields(size) }),
      (body) => expect(body).toMatchObject(shown(size)),
    );
}

const server = (fields: Make, shown?: Make) => storing("POST", "/api/mcp/servers", fields, shown, idleServer);
const newAgent = () => ({ name: `a${crypto.randomUUID()}`, system: "Help." });
const agent = (fields: Make) => storing("POST", "/api/agents", fields, fields, newAgent);
const workflow = (source: Make) => storing("POST", "/api/workflows", source, () => ({ id: expect.any(String) }));
const having = (length: number) => expect.objectContaining({ length });

function importing(text: Make<string>, count: Make<number>, dryRun = true): Attempt {
  return storing(
    "POST",
    "/api/mcp/import",
    (size) => ({ text: text(size), dryRun }),
    (size) => ({ servers: having(count(size)) }),
  );
}

const ENTRY = `"a": {"url": "${nowhere.url}/imported"}`;
function entries(count: number): string {
  const urls = names(count).map((name) => [name, { url: `${nowhere.url}/${name}`, disabled: true }]);
  return JSON.stringify({ mcpServers: Object.fromEntries(urls) });
}

/** `unit` is repeated, since many small values cost a parser far more than one long one. */
function filled(size: number, start: string, unit: string, end: string): string {
  const room = size - start.length - end.length;
  return start + unit.repeat(Math.floor(room / unit.length)).padEnd(room) + end;
}

/** A call whose arguments the server must get byte for byte. */
function calling(argumentsOf: (size: number, envelope: number) => string): Attempt {
  return async (patchbay, size) => {
    const upstream = await addRawServer(patchbay);
    const { message, headers } = frame("legacy", "tools/call", { name: "echo", arguments: "?" });
    const [start, end] = JSON.stringify(message).split('"?"');
    const given = argumentsOf(size, start.length + end.length);
    const { body } = await post(endpoint(patchbay, upstream.name), start + given + end, { headers });
    expect(upstream.handled("tools/call").map(({ raw }) => raw.includes(given))).toEqual(body.error ? [] : [true]);
    return body.error?.message ?? body.error;
  };
}

function uploading(files: Make<Record<string, Uint8Array>>, level: 0 | 1): Attempt {
  return (patchbay, size) => refusalOf(patchbay, () => uploadBundle(patchbay, zipSync(files(size), { level })));
}

function tracing(field: string): Attempt {
  return async (patchbay, size) => {
    const upstream = await addRawServer(patchbay);
    const _meta = { traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01`, [field]: "a=".padEnd(size, "b") };
    await bareClient("modern", endpoint(patchbay, upstream.name)).request("tools/call", { name: "echo", _meta });
    const passed = upstream.handled("tools/call")[0].params._meta[field];
    return passed === undefined ? "It is dropped." : void expect(passed).toBe(_meta[field]);
  };
}

async function otherOrganization({ api }: Patchbay): Promise<string> {
  const owner = { email: `${crypto.randomUUID()}@example.com`, name: "Tess", password: "a long enough password" };
  created(await api("POST", "/api/signup", { ...owner, organizationName: owner.email }));
  const listed = (await api("GET", "/api/operator/organizations")).body;
  return `/api/operator/organizations/${listed.find(({ name }: Json) => name === owner.email).id}`;
}

const conditioned = (condition: string) => ({
  parsed: definitionOf(undefined, {
    edges: [
      { from: "START", to: "ask" },
      { from: "ask", to: "END", condition },
    ],
  }),
});

export const REQUESTS: Trials = {
  // One character beyond Latin-1 doubles the size of every copy of the text.
  requestBytes: {
    above: 3 * limits.requestBytes,
    attempt: calling((size, envelope) => `{"a":"✓${"x".repeat(size - envelope - 11)}"}`),
  },
  // One long number makes the parser note the source of every value.
  requestValues: { above: 2_500_000, attempt: calling((size) => `{"a":[${"[],".repeat(size - 20)}9007199254740993]}`) },
  apiRequestValues: {
    above: 2_500_000,
    async attempt(patchbay, size) {
      // Each is at fault, and the validator keeps a complaint about each.
      const body = `{"name":"a","type":"stdio","command":"a","mounts":[${"{},".repeat(size - 20)}{}]}`;
      const refusal = await refusalOf(patchbay, () => patchbay.api("POST", "/api/mcp/servers", body));
      return refusal?.startsWith("mounts") ? undefined : refusal;
    },
  },
  nesting: { above: 50_000, attempt: calling((size) => `${'{"a":'.repeat(size - 2)}1${"}".repeat(size - 2)}`) },
  batchMessages(patchbay, size) {
    const batch = times(size, (id) => ({ jsonrpc: "2.0", id, method: "ping" }));
    return refusalOf(
      patchbay,
      () => post(endpoint(patchbay), batch),
      (answers) => expect(answers).toHaveLength(size),
    );
  },
  tracestateLength: { attempt: tracing("tracestate"), says: "dropped" },
  baggageLength: { attempt: tracing("baggage"), says: "dropped" },

  headersPerServer: server(
    (size) => ({ headers: byName(size, "a") }),
    (size) => ({ headerKeys: having(size) }),
  ),
  keysPerServer: server(
    (size) => ({ type: "stdio", url: undefined, command: "a", env: byName(size, "a") }),
    (size) => ({ envNames: having(size) }),
  ),
  credentialLength: {
    above: 80_000,
    attempt: server(
      (size) => ({ type: "stdio", url: undefined, command: "a", env: byName(limits.keysPerServer, "a".repeat(size)) }),
      () => ({ envNames: having(limits.keysPerServer) }),
    ),
  },
  nameLength: server((size) => ({ disabledTools: ["a".repeat(size)] })),
  pinnedTools: server((size) => ({ pinnedTools: names(size) })),
  maxTimeoutSeconds: server((timeoutSeconds) => ({ timeoutSeconds })),
  maxCheckSeconds: server((checkIntervalSeconds) => ({ checkIntervalSeconds })),
  minCheckSeconds: { above: 1, attempt: server((checkIntervalSeconds) => ({ checkIntervalSeconds })) },
  async approversPerServer(patchbay, size) {
    const { id } = (await patchbay.api("GET", "/api/me")).body.member;
    return server(
      () => ({ approvers: Array(size).fill(id) }),
      () => ({ approvers: expect.arrayContaining([id]) }),
    )(patchbay, size);
  },

  importCharacters: importing(
    (size) => filled(size, `{"mcpServers": {${ENTRY}}, "b": [`, "0,", "0]}"),
    () => 1,
  ),
  importYamlOrToml: {
    above: limits.importCharacters,
    attempt: importing(
      (size) => filled(size, `mcpServers: {${ENTRY}}\nb: [`, "{},", "0]"),
      () => 1,
    ),
  },
  importEntries: importing(entries, (size) => size),
  serversPerImport: { above: limits.importEntries, attempt: importing(entries, (size) => size, false) },

  instructionLength: agent((size) => ({ system: "語".repeat(size) })),
  agentDescriptionLength: agent((size) => ({ description: "語".repeat(size) })),
  toolRuleCharacters: {
    above: 400_000,
    attempt: agent((size) => ({
      disabledMcpTools: sized(size, (padding) => ({
        patchbay: [...times(Math.floor((size - 30) / 103), (index) => `${index}`.padEnd(100, "x")), `y${padding}`],
      })),
    })),
  },
  async ruledServersPerAgent(patchbay, size) {
    const { id } = await patchbay.addServer(idleServer());
    fill(patchbay, "servers", limits.ruledServersPerAgent + 1, (row) => row.id === id);
    const rules = Object.fromEntries(times(size, (index) => [`copy-${index + 1}`, ["a"]]));
    return agent(() => ({ disabledMcpTools: rules }))(patchbay, size);
  },

  workflowCharacters: workflow((size) => ({
    yaml: filled(size, `${JSON.stringify(definitionOf()).slice(0, -1)}, "context": [`, "0, ", "0]}"),
  })),
  workflowNodes: {
    above: 500,
    attempt: workflow((size) => ({ parsed: definitionOf(byName(size, { type: "human" })) })),
  },
  workflowEdges: {
    above: 2000,
    attempt: workflow((size) => ({
      parsed: definitionOf(undefined, {
        edges: [{ from: "START", to: "ask" }, ...times(size - 1, () => ({ from: "ask", to: "END" }))],
      }),
    })),
  },
  expressionLength: workflow((size) => conditioned(`'${"a".repeat(size - 2)}'`)),
  expressionDepth: workflow((size) => conditioned(`${"!".repeat(size)}true`)),

  // The form and the archive take a little of their own.
  bundleBytes: {
    above: 3 * limits.bundleBytes,
    attempt: uploading((size) => ({ "index.js": new Uint8Array(size - 1000) }), 0),
  },
  bundleFiles: {
    above: 60_000,
    attempt: uploading((size) => ({ ...byName(size - 1, new Uint8Array()), "index.js": new Uint8Array() }), 0),
  },
  bundleUnpackedBytes: {
    above: 4000 * MEBIBYTE,
    attempt(patchbay, size) {
      // An upload goes by the sizes in the archive's index. The runner holds each file to its own.
      const zip = Buffer.from(zipSync({ "index.js": new Uint8Array(1000) }));
      zip.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02") + 24);
      return refusalOf(patchbay, () => uploadBundle(patchbay, zip));
    },
  },

  maxActivityDays: storing("PUT", "/api/organization", (activityRetentionDays) => ({ activityRetentionDays })),
  maxAuditDays: storing("PUT", "/api/organization", (auditRetentionDays) => ({ auditRetentionDays })),
  async maxExecutionLimit(patchbay, size) {
    return storing("PUT", await otherOrganization(patchbay), (executionLimit) => ({ executionLimit }))(patchbay, size);
  },
  async suspensionReasonLength(patchbay, size) {
    const reason = "a".repeat(size);
    return storing(
      "POST",
      `${await otherOrganization(patchbay)}/suspend`,
      () => ({ reason }),
      () => ({ suspension: { reason } }),
    )(patchbay, size);
  },
};
