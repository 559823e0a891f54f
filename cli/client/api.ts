import { hc } from "hono/client";
import type { Api } from "../../workers/api.ts";
import { rootCause } from "../../workers/platform/errors.ts";
import { asObject, tryParseJson } from "../../workers/platform/json.ts";
import { codeOf } from "../launcher/errors.ts";
import { CommandError, EXIT } from "./errors.ts";
import { currentService } from "./service.ts";

export type Client = ReturnType<typeof hc<Api>>["api"];
type Target = { url: string; apiKey?: string };

type Answer = { ok: boolean; status: number; url: string; headers: { get(name: string): string | null } } & {
  text(): Promise<string>;
};
type Success<Given> = Given extends { ok: false }
  ? never
  : Given extends { json(): Promise<infer Body> }
    ? Body
    : never;
/** What a method of the client answers with when it succeeds. */
export type Reply<Method extends (...given: never[]) => unknown> = Success<Awaited<ReturnType<Method>>>;
type ItemOf<Given> = Success<Given> extends (infer Item)[] ? Item : never;

const EXIT_BY_STATUS: Record<number, number> = {
  400: EXIT.usage,
  401: EXIT.refused,
  403: EXIT.refused,
  404: EXIT.notFound,
  502: EXIT.unreachable,
  503: EXIT.unreachable,
  504: EXIT.unreachable,
};

/** An answer other than success. `body` has the API's `code`, and whatever else it said. */
export class Refusal extends CommandError {
  readonly status: number;
  readonly body: Record<string, unknown>;

  constructor(answer: Answer, body: Record<string, unknown>) {
    const { origin } = new URL(answer.url);
    const isOwn = typeof body.error === "string";
    super(isOwn ? String(body.error) : `${origin} did not answer as Patchbay does (HTTP ${answer.status}).`, {
      exitCode: (isOwn ? EXIT_BY_STATUS[answer.status] : EXIT.unreachable) ?? EXIT.failed,
      hint: isOwn ? adviceOn(answer, body) : adviceOnStranger(answer),
    });
    this.status = answer.status;
    this.body = body;
  }
}

function adviceOn({ status, headers }: Answer, { code, requestId }: Record<string, unknown>): string | undefined {
  if (status === 401 || code === "missing_scope") {
    return process.env.PATCHBAY_API_KEY ? "Set PATCHBAY_API_KEY to another key." : "Run `patchbay login` again.";
  }
  if (status === 429) return `Try again in ${headers.get("retry-after") ?? "a few"} seconds.`;
  return status >= 500 && requestId ? `The operator finds it in the log under the request id ${requestId}.` : undefined;
}

function adviceOnStranger({ headers }: Answer): string {
  const target = URL.parse(headers.get("location") ?? "")?.origin;
  return target ? `It redirects to ${target}. If that is your Patchbay, use that address.` : "Check the address.";
}

/** For `catch`: names a refused field of the API by the option that filled it. */
export function namingOptions(optionByField: Record<string, string>): (error: unknown) => never {
  return (error) => {
    if (error instanceof Refusal) {
      error.message = error.message.replace(/^\w+(?=: )/, (field) => optionByField[field] ?? field);
    }
    throw error;
  };
}

export function unreachable(url: string, error: unknown): unknown {
  if (error instanceof Error && error.name === "AbortError") return error;
  const cause = rootCause(error);
  const reason = (cause instanceof Error && cause.message) || codeOf(cause);
  return new CommandError(`Patchbay could not be reached at ${new URL(url).origin} (${reason}).`, {
    exitCode: EXIT.unreachable,
    hint: "Start it with `patchbay serve`, or set PATCHBAY_URL to where it runs.",
  });
}

/** Typed from the Worker's routes. */
export function apiClient({ url, apiKey }: Target = currentService(), transport: typeof fetch = fetch): Client {
  const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  return hc<Api>(url, {
    fetch: (input: string | URL | Request, init?: RequestInit) => send(String(input), init, transport),
    headers,
  }).api;
}

/** It follows no redirect, so a key stays with the address that it belongs to. */
export function send(url: string, init?: RequestInit, transport: typeof fetch = fetch): Promise<Response> {
  return transport(url, { ...init, redirect: "manual" }).catch((error: unknown) =>
    Promise.reject(unreachable(url, error)),
  );
}

/** The body of a successful answer, with its numbers exact. Anything else is thrown. */
export async function unwrap<Given extends Answer>(request: Given | Promise<Given>): Promise<Success<Given>> {
  const answer = await request;
  const body = tryParseJson(
    await answer.text().catch((error: unknown) => Promise.reject(unreachable(answer.url, error))),
  );
  if (answer.ok && (body !== undefined || answer.status === 204)) return body as Success<Given>;
  throw new Refusal(answer, asObject(body));
}

/** Follows a list's `Link` headers by their cursor, to its end or until there are `most` items. */
export async function readPages<Given extends Answer>(
  request: (cursor: string | undefined) => Promise<Given>,
  most: number = Number.POSITIVE_INFINITY,
): Promise<ItemOf<Given>[]> {
  const items: ItemOf<Given>[] = [];
  let cursor: string | undefined;
  do {
    const answer = await request(cursor);
    items.push(...((await unwrap(answer)) as ItemOf<Given>[]));
    const next = /^<([^>]+)>/.exec(answer.headers.get("link") ?? "")?.[1] ?? "";
    cursor = URL.parse(next)?.searchParams.get("cursor") ?? undefined;
  } while (cursor !== undefined && items.length < most);
  return items.slice(0, most);
}
