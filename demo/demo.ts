import { mkdtempDisposable, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomSecret } from "../cli/launcher/secrets.ts";
import { startScriptedModel } from "./model/server.ts";
import { startPatchbay } from "./patchbay.ts";
import { startHelpdesk } from "./samples/helpdesk.ts";
import { startOrders } from "./samples/orders.ts";
import { writeRepository } from "./samples/repository.ts";
import { type Samples, type Seeded, seed } from "./seed.ts";

export type Demo = Seeded & { url: string; samples: Samples; secrets: string[] };

/** Starts Patchbay and the samples in a temporary folder. All of it ends with `cleanUp`. */
export async function startDemo(port: string, cleanUp: AsyncDisposableStack, stopping: AbortSignal): Promise<Demo> {
  const folder = await realpath(cleanUp.use(await mkdtempDisposable(join(tmpdir(), "patchbay-demo-"))).path);
  const { url, setupToken } = await startPatchbay({ port, dataDir: join(folder, "data") }, cleanUp, stopping);

  stopping.throwIfAborted();
  console.log("Adding the samples…");
  const samples: Samples = {
    orders: cleanUp.use(await startOrders()),
    helpdesk: cleanUp.use(await startHelpdesk()),
    model: cleanUp.use(await startScriptedModel()),
    repository: await writeRepository(join(folder, "shop-tools")),
    warehouseToken: randomSecret(),
  };
  const seeded = await seed(url, setupToken, samples, stopping);
  const keys = [samples.orders.apiKey, samples.model.apiKey, samples.warehouseToken, seeded.agentKey];
  return { url, samples, ...seeded, secrets: [setupToken, seeded.password, ...keys] };
}
