import { inMebibytes } from "../platform/body.ts";
import { limits } from "../platform/limits.ts";
import { fullStop } from "../platform/quoting.ts";
import type { Connection } from "./connection.ts";
import { breaksProtocol, hasCode, UpstreamFailure } from "./failures.ts";
import type { Overview } from "./handshake.ts";
import { quote } from "./masking.ts";
import { ErrorCode, LIST_KINDS, LISTS, type ListKind } from "./protocol.ts";
import { ownRequest, type Wire } from "./wire.ts";

/** Everything that a server offers, as it sent it. `refusal` is the error with which it answered a list. */
export type Listing = { overview: Overview; lists: Record<ListKind, { entries: unknown[]; refusal?: string }> };

type Greeted = { wire: Wire; overview: Overview };

export async function readListing(session: Greeted, connection: Connection): Promise<Listing> {
  if (Buffer.byteLength(JSON.stringify(session.overview)) > limits.definitionBytes) {
    throw tooLarge(`The server's instructions are larger than the limit of ${inMebibytes(limits.definitionBytes)}.`);
  }
  const budget = { bytes: limits.catalogBytes };
  const lists = {} as Listing["lists"];
  for (const kind of LIST_KINDS) {
    lists[kind] = await readList(session, connection, kind, budget).catch((error) => {
      if (!hasCode(error, "server_error", "not_mcp") || kind === "tools") throw error;
      return { entries: [], refusal: error.message };
    });
  }

  // Tools are what a server is added for. One whose prompts or resources are broken is still of use.
  if (lists.tools.refusal !== undefined) throw new UpstreamFailure("server_error", lists.tools.refusal);
  return { overview: session.overview, lists };
}

async function readList(
  { wire, overview }: Greeted,
  connection: Connection,
  kind: ListKind,
  budget: { bytes: number },
): Promise<Listing["lists"][ListKind]> {
  const { method, capability } = LISTS[kind];
  const isDeclared = overview.capabilities[capability] !== undefined;
  // Some servers have tools and forget to say so.
  if (!isDeclared && kind !== "tools") return { entries: [] };

  const entries: unknown[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  for (;;) {
    const { result, error } = await ownRequest(wire, connection, method, { cursor });
    if (error && cursor === undefined && (!isDeclared || error.code === ErrorCode.methodNotFound)) return { entries };
    if (error)
      return { entries, refusal: fullStop(`The server answered ${method} with ${quote(connection, error.message)}`) };

    // Go's servers send null for an empty list.
    const page = result[kind] === null || !isDeclared ? (result[kind] ?? []) : result[kind];
    if (!Array.isArray(page)) throw breaksProtocol(connection, `its reply to ${method} holds no list`);
    if (entries.length + page.length > limits.entriesPerList) {
      throw tooLarge(`The server's ${method} has more than the limit of ${limits.entriesPerList} entries.`);
    }
    budget.bytes -= Buffer.byteLength(JSON.stringify(page));
    if (budget.bytes < 0) {
      throw tooLarge(`The server's lists are larger than the limit of ${inMebibytes(limits.catalogBytes)}.`);
    }
    entries.push(...page);

    const next = result.nextCursor;
    if (typeof next !== "string" || (next === "" && wire.era === "legacy")) return { entries };
    if (cursors.has(next))
      throw new UpstreamFailure("server_error", `The pages of the server's ${method} go in a circle.`);
    if (cursors.add(next).size >= limits.pagesPerList) {
      throw tooLarge(`The server's ${method} has more than the limit of ${limits.pagesPerList} pages.`);
    }
    cursor = next;
  }
}

function tooLarge(message: string): UpstreamFailure {
  return new UpstreamFailure("too_large", message);
}
