// Runs inside workerd, around the real bundle, and counts how many calls on its bindings an invocation has open.

export type Peaks = { tick: number; check: number };

type Worker = { fetch(request: Request, ...rest: unknown[]): unknown; scheduled(event: unknown, env: object): unknown };
type ObjectClass = new (state: unknown, env: object) => object;
type Count = { open: number; peak(open: number): void };

export const PEAKS_PATH = "/api/bench/peaks";

const peaks: Peaks = { tick: 0, check: 0 };
const originals = new WeakMap<object, object>();

export function meteredWorker(worker: Worker): Worker {
  return {
    fetch: (request, ...rest) =>
      request.url.endsWith(PEAKS_PATH) ? Response.json(peaks) : worker.fetch(request, ...rest),
    scheduled: (event, env) => worker.scheduled(event, meter(env, "tick")),
  };
}

/** One count for a whole object, which can only overstate that of its alarm. */
export function meteredMonitor(Monitor: ObjectClass): ObjectClass {
  return class extends Monitor {
    constructor(state: unknown, env: object) {
      super(state, meter(env, "check"));
    }
  };
}

function meter(env: object, kind: keyof Peaks): object {
  const peak = (open: number): void => void Object.assign(peaks, { [kind]: Math.max(peaks[kind], open) });
  return counted(env, { open: 0, peak }) as object;
}

/** A method that returns a promise holds a connection until that settles. Other results, such as stubs, count in turn. */
function counted(value: unknown, count: Count): unknown {
  if (typeof value !== "object" || value === null) return value;
  const proxy = new Proxy(value, {
    get(target, name): unknown {
      const member = Reflect.get(target, name);
      if (typeof member !== "function") return counted(member, count);
      return (...args: unknown[]): unknown => {
        const result = Reflect.apply(member, target, args.map(original));
        if (typeof Object(result).then !== "function") return counted(result, count);
        count.peak(++count.open);
        return Promise.resolve(result).finally(() => count.open--);
      };
    },
  });
  originals.set(proxy, value);
  return proxy;
}

function original(value: unknown): unknown {
  return Array.isArray(value) ? value.map(original) : (originals.get(Object(value)) ?? value);
}
