// One Patchbay, its members, and all that it talks to.
import { randomUUID } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addAgent } from "../support/agents.ts";
import { uploadBundle, zipOf } from "../support/bundles.ts";
import { calling } from "../support/executions.ts";
import { loginsTo } from "../support/logins.ts";
import { addMember } from "../support/members.ts";
import { scriptedModel } from "../support/models.ts";
import { created, type Json } from "../support/patchbay.ts";
import { forThisFile } from "../support/setup.ts";
import { startUnreliablePatchbay } from "../support/storage-faults.ts";
import {
  Ledger,
  STDIO_LEDGER_SOURCE,
  startLedgerServer,
  startOAuthLedgerServer,
  startSseLedgerServer,
} from "./servers.ts";

export type World = Awaited<ReturnType<typeof startWorld>>;

const SETTINGS = { RATE_LIMIT_PER_MINUTE: "0", APPROVAL_WAIT_SECONDS: "1", HEALTH_INTERVAL_SECONDS: "3" };

export async function startWorld() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "patchbay-chaos-")));
  await forThisFile(Promise.resolve({ stop: async () => rmSync(folder, { recursive: true }) }));
  const ledger = new Ledger(join(folder, "ledger"));
  const patchbay = await forThisFile(startUnreliablePatchbay(SETTINGS));

  const http = {
    /** No fault is ever its own. */
    steady: await forThisFile(startLedgerServer(ledger, { era: "modern" })),
    modern: await forThisFile(startLedgerServer(ledger, { era: "modern" })),
    legacy: await forThisFile(startLedgerServer(ledger, { era: "legacy" })),
    guarded: await forThisFile(startLedgerServer(ledger, { era: "legacy" })),
  };
  const oauth = await forThisFile(startOAuthLedgerServer(ledger));
  await forThisFile(Promise.resolve(oauth.provider));
  const sse = await forThisFile(startSseLedgerServer(ledger));
  const stdioSecret = `secret-${randomUUID()}`;

  const records: Record<string, Json> = {};
  for (const [name, { url, secret }] of Object.entries(http)) {
    const guard = name === "guarded" && { protection: "external" };
    records[name] = await patchbay.addServer({ name, url, auth: { type: "apiKey", apiKey: secret }, ...guard });
  }
  records.oauth = await patchbay.addServer({ name: "oauth", url: oauth.url, auth: { type: "oauth2" } });
  records.sse = await patchbay.addServer({ name: "sse", type: "sse", url: sse.url });
  // A bundle, so that a runner with an empty disk has something to install again.
  const { bundleId } = created(await uploadBundle(patchbay, zipOf({ "server.mjs": STDIO_LEDGER_SOURCE })));
  records.stdio = await patchbay.addServer({
    name: "stdio",
    type: "stdio",
    bundleId,
    args: ["--ledger", ledger.file],
    mounts: [{ path: folder }],
    envKeys: ["TOKEN"],
    credentials: { TOKEN: stdioSecret },
  });

  const model = await scriptedModel(patchbay);
  await forThisFile(Promise.resolve({ stop: () => model.close() }));
  model.reply = (request) => calling(["steady__record", { ticket: request.prompt, takesMs: 20 }])(request);
  await addAgent(patchbay, { name: "clerk", externalMcpServers: ["steady"] });

  const members = [];
  for (const name of ["ann", "bob", "cy"]) members.push(await addMember(patchbay, { name }));
  /** Logs in over and over, under a new account each time. */
  const newcomer = await addMember(patchbay, { name: "dee" });
  const logins = loginsTo(patchbay, records.oauth);
  for (const member of [...members, newcomer]) await logins.logIn(member);

  return {
    ...{ patchbay, ledger, http, oauth, sse, model, records, members, newcomer, logins },
    /** What Patchbay keeps for its servers, and its members' own keys. */
    secrets: () => [
      ...Object.values(http).map(({ secret }) => secret),
      ...oauth.provider.secrets,
      ...[...members, newcomer, patchbay, model].map(({ apiKey }) => apiKey),
      stdioSecret,
    ],
  };
}
