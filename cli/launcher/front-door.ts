import { basename, dirname, join } from "node:path";

/** The entry point that the public socket is bound to. */
export const FRONT_DOOR = "FrontDoor";

type Module = { type: "ESModule"; path: string; contents?: string };

/** wrangler.toml's `run_worker_first`, as a pattern for a request's path and query. */
export function workerRoutePattern(routes: string[]): string {
  const alternatives = routes.map((route) => route.split("*").map(RegExp.escape).join(".*"));
  return `^(?:${alternatives.join("|")})(?:\\?|$)`;
}

/**
 * The bundle, behind a module that chooses between it and the assets. Miniflare makes that choice in two more Workers,
 * and the hops through them halve the calls per second.
 */
export function behindFrontDoor(script: string, workerRoutes: string): Module[] {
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
  return [
    { type: "ESModule", path: join(dirname(script), "front-door.js"), contents },
    { type: "ESModule", path: script },
  ];
}
