// Runs in the launcher, through WORKER_LAYOUT. Production has many isolates, and this is the least that stands for them.
import type { V4WorkerOptions } from "miniflare";
import { FRONT_DOOR } from "../../cli/launcher/front-door.ts";

/** Requests alternate between the copies, unless their header `X-Copy` names one. */
const SWITCH = `
  let requests = 0;
  export default {
    fetch: (request, copies) => copies[request.headers.get("x-copy") ?? "ab"[requests++ % 2]].fetch(request),
  };`;

/** The first Worker keeps its name, and so the files of its Durable Objects. It gets those and cron, and no request. */
export default function twoCopies({ unsafeDirectSockets = [], ...home }: V4WorkerOptions): V4WorkerOptions[] {
  const objects = Object.entries(home.durableObjects ?? {}) as [string, { className: string }][];
  const durableObjects = Object.fromEntries(
    objects.map(([binding, { className }]) => [binding, { className, scriptName: home.name }]),
  );
  const copies = ["a", "b"];
  return [
    home,
    ...copies.map((name) => ({ ...home, name, durableObjects })),
    {
      name: "switch",
      compatibilityDate: home.compatibilityDate,
      modules: true,
      script: SWITCH,
      serviceBindings: Object.fromEntries(copies.map((name) => [name, { name, entrypoint: FRONT_DOOR }])),
      unsafeDirectSockets: unsafeDirectSockets.map(({ host, port }) => ({ host, port })),
    },
  ];
}
