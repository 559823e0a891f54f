import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_readConfig } from "wrangler";
import type { Listening } from "../tests/fixtures/http.ts";
import { workerdsOf } from "../tests/support/process-list.ts";

/**
 * The least that any gateway on this runtime can do: no key, no parsing, no deadline, no assets. Miniflare sends the
 * global `fetch` through a Worker of its own; a network binding, which Patchbay uses, leaves that hop out.
 */
export async function startPassThrough(
  upstreamUrl: string,
  through: "fetch" | "env.NETWORK.fetch",
): Promise<Listening & { pids(): number[] }> {
  const earlier = workerdsOf(process.pid);
  const config = unstable_readConfig({ config: "wrangler.toml" });
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules: true,
      script: `export default { fetch: (request, env) => ${through}(env.UPSTREAM, request) };`,
      serviceBindings: { NETWORK: { network: { allow: ["local"] } } },
      bindings: { UPSTREAM: upstreamUrl },
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
    }),
  );
  const { href } = await miniflare.unsafeGetDirectURL();
  const own = workerdsOf(process.pid).filter((pid) => !earlier.includes(pid));
  return { url: href, pids: () => own, stop: () => miniflare.dispose() };
}
