import { WorkerEntrypoint } from "cloudflare:workers";
import type { Env } from "../../platform/env.ts";
import { withRequestId } from "../../platform/log.ts";

/** For `patchbay rotate-key`, which has the data folder and no API key. No route leads here. */
export class Resealer extends WorkerEntrypoint<Env> {
  override fetch(request: Request): Promise<Response> {
    return withRequestId(async () => {
      const { resealStep } = await import("./reseal.ts");
      return Response.json(await resealStep(this.env, new URL(request.url).searchParams.get("cursor") ?? undefined));
    });
  }
}
