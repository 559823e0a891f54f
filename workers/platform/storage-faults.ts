// What D1 and Durable Objects throw in production as a matter of routine, and the one way of dealing with it.

const NAME = "StorageFault";
/** Doubled at most by jitter, so that a request loses under a second. */
const PAUSES_MS = [25, 100, 300];

// D1 says which is which in words only: https://developers.cloudflare.com/d1/observability/debug-d1/#error-list
const PASSING = /Network connection lost|object to be reset|reset because its code was updated|transient issue/;
const OVERLOADED = /is overloaded|exceeded timeout|exceeded its .* limit and was reset/;

type Flagged = Error & { retryable?: boolean; overloaded?: boolean; durableObjectReset?: boolean };

/** Storage did not answer. A write that ends in this may have taken effect, or not. */
class StorageFault extends Error {
  override name = NAME;

  constructor(cause: unknown) {
    super("Storage did not answer.", { cause });
  }
}

/** By name, since a class does not cross from an object. */
export function isStorageFault(error: unknown): boolean {
  return error instanceof Error && (error.name === NAME || isStorageFault(error.cause));
}

function kindOf(error: unknown): "passing" | "overloaded" | undefined {
  // An object that met a fault of its own has done the retrying.
  if (!(error instanceof Error) || isStorageFault(error)) return undefined;
  const { message, retryable, overloaded, durableObjectReset }: Flagged = error;
  if (overloaded || OVERLOADED.test(message)) return "overloaded";
  return retryable || durableObjectReset || PASSING.test(message) ? "passing" : undefined;
}

function isWorthRepeating(error: unknown): boolean {
  if (error instanceof StorageFault) return kindOf(error.cause) === "passing";
  return error instanceof Error && isWorthRepeating(error.cause);
}

/** One request to D1 or an object. */
export function askStorage<Result>(ask: () => PromiseLike<Result>, isRepeatable: boolean): Promise<Result> {
  const once = async (): Promise<Result> => {
    try {
      return await ask();
    } catch (error) {
      throw kindOf(error) === undefined ? error : new StorageFault(error);
    }
  };
  return isRepeatable ? repeating(once) : once();
}

/** For work that does no harm if it is done twice. Storage that is overloaded is not asked again. */
export async function repeating<Result>(work: () => Promise<Result>): Promise<Result> {
  for (const pause of PAUSES_MS) {
    try {
      return await work();
    } catch (error) {
      if (!isWorthRepeating(error)) throw error;
    }
    await scheduler.wait(pause * (1 + Math.random()));
  }
  return work();
}

type Methods = Record<string | symbol, (...given: unknown[]) => PromiseLike<unknown>>;

/** Stands for an object's stub, and takes a new one for every attempt, since one that has thrown may stay broken. */
export function objectNamed<Class extends Rpc.DurableObjectBranded>(
  namespace: DurableObjectNamespace,
  name: string,
  repeatable: readonly (keyof Class)[],
): DurableObjectStub<Class> {
  return new Proxy({} as DurableObjectStub<Class>, {
    get(_target, method) {
      if (method === "then") return undefined;
      return (...given: unknown[]) =>
        askStorage(
          () => (namespace.getByName(name) as unknown as Methods)[method]?.(...given) as PromiseLike<unknown>,
          repeatable.includes(method as keyof Class),
        );
    },
  });
}
