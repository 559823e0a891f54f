import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Module, modulesOf } from "./modules.ts";

/** The entry point that the public socket is bound to. */
export const FRONT_DOOR = "FrontDoor";

/** wrangler.toml's `run_worker_first`, as a pattern for a request's path and query. */
export function workerRoutePattern(routes: string[]): string {
  const alternatives = routes.map((route) => route.split("*").map(RegExp.escape).join(".*"));
  return `^(?:${alternatives.join("|")})(?:\\?|$)`;
}

/**
 * The bundle, behind a module that chooses between it and the assets. Miniflare makes that choice in two more Workers,
 * and the hops through them halve the calls per second. `instrument` is a module whose default export is first given
 * the bundle's exports.
 */
export function behindFrontDoor(script: string, workerRoutes: string, instrument?: string): Module[] {
  const bundle = JSON.stringify(`./${basename(script)}`);
  const contents = `
    import worker from ${bundle};
    export * from ${bundle};
    export default worker;

    const workerRoutes = new RegExp(${JSON.stringify(workerRoutes)});
    export const ${FRONT_DOOR} = {
      fetch(request, env, context) {
        const { url } = request;
        const path = url.slice(url.indexOf("/", "https://".length));
        if (workerRoutes.test(path)) return worker.fetch(request, env, context);
        // Without request.cf, which a caller can set here through miniflare's header MF-CF-Blob.
        return env.ASSETS.fetch(url, { method: request.method, headers: request.headers, redirect: "manual" });
      },
    };`;
  const beside = (name: string, contents: string): Module => ({
    type: "ESModule",
    path: join(dirname(script), name),
    contents,
  });
  const bundled = modulesOf(script);
  if (!instrument) return [beside("front-door.js", contents), ...bundled];

  const instrumenting = `import * as all from ${bundle}; import instrument from "./instrument.js"; instrument(all);`;
  return [
    beside("front-door.js", instrumenting + contents),
    ...bundled,
    beside("instrument.js", readFileSync(instrument, "utf8")),
  ];
}
