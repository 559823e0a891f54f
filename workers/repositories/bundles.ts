import { posix } from "node:path";
import { text } from "node:stream/consumers";
import { and, eq, gt, isNull, lte, ne, or } from "drizzle-orm";
import { type Member, requireAdmin } from "../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../activity/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField, notFound } from "../platform/errors.ts";
import { asObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { DAY_MS } from "../platform/time.ts";
import type { ZippedFile } from "../platform/zip.ts";
import { requireRunner } from "../runner/index.ts";
import type { Bundle } from "./schemas.ts";
import { type BundleRow, bundles } from "./tables.ts";

const UNUSED_FOR_MS = DAY_MS;
const SWEPT_AT_ONCE = 50;
const SCRIPT = /\.(?:[cm]?[jt]s|py)$/;
const NO_ENTRY = /(?:^|\/)(?:node_modules|\.venv|__pycache__)\/|\.d\.ts$/;
const LIKELY_ENTRY = /(?:^|\/)(?:index|server|main|[^/]+\.mcp)\.\w+$/;

export async function uploadBundle(env: Env, member: Member, file: File): Promise<Bundle> {
  requireRunner(env, member);
  const bytes = Buffer.from(await file.arrayBuffer());
  const { readZip, ZipError } = await import("../platform/zip.ts");
  const files = await readZip(bytes).catch((error) => {
    throw error instanceof ZipError ? invalidField("file", `${error.message}.`) : error;
  });
  const candidateEntries = await findEntries(files);
  const [entry] = candidateEntries;
  if (entry === undefined) throw invalidField("file", "holds no JavaScript, TypeScript or Python file to start.");

  const row: BundleRow = {
    id: crypto.randomUUID(),
    organizationId: member.organizationId,
    originalName: file.name.slice(0, 200),
    entry,
    candidateEntries,
    uploadedAt: new Date(),
    expiresAt: new Date(Date.now() + UNUSED_FOR_MS),
  };
  // The row first, since it is what leads the sweep to the object.
  await database(env).batch([
    database(env).insert(bundles).values(row),
    audit(env, member, { action: "bundle.uploaded", target: { id: row.id, name: row.originalName } }),
  ]);
  await env.FILES.put(bundleKey(row), bytes);
  return presentBundle(row);
}

export async function findBundle(env: Env, member: Member, id: string): Promise<BundleRow> {
  const isLive = or(isNull(bundles.expiresAt), gt(bundles.expiresAt, new Date()));
  const isMeant = and(eq(bundles.id, id), eq(bundles.organizationId, member.organizationId), isLive);
  const row = await database(env).select().from(bundles).where(isMeant).get();
  if (row === undefined) throw notFound("bundle");
  requireAdmin(member, "work with bundles");
  return row;
}

export async function unusedBundle(env: Env, member: Member, id: string): Promise<BundleRow> {
  const row = await findBundle(env, member, id);
  if (row.expiresAt !== null) return row;
  throw new ApiError(409, "bundle_in_use", "A server uses this bundle. Upload it again to get another.");
}

export async function chooseEntry(env: Env, member: Member, id: string, entry: string): Promise<Bundle> {
  const row = await unusedBundle(env, member, id);
  if (!row.candidateEntries.includes(entry)) throw invalidField("entry", "must be one of `candidateEntries`.");
  const db = database(env);
  const target = { id, name: row.originalName };
  await db.batch([
    db
      .update(bundles)
      .set({ entry })
      .where(and(eq(bundles.id, id), ne(bundles.entry, entry))),
    audit(env, member, { action: "bundle.updated", target, fields: ["entry"], onlyIf: CHANGED_A_ROW }),
  ]);
  return presentBundle({ ...row, entry });
}

export async function deleteBundle(env: Env, member: Member, id: string): Promise<void> {
  const { originalName: name } = await unusedBundle(env, member, id);
  await database(env).batch([
    expireBundles(env, { id }),
    audit(env, member, { action: "bundle.deleted", target: { id, name }, onlyIf: CHANGED_A_ROW }),
  ]);
  await sweepBundles(env);
}

export function keepBundle(env: Env, id: string): Statement {
  return database(env).update(bundles).set({ expiresAt: null }).where(eq(bundles.id, id));
}

/** After the batch, `sweepBundles` deletes them. */
export function expireBundles(env: Env, whose: { id: string } | { organizationId: string }): Statement {
  const areMeant = "id" in whose ? eq(bundles.id, whose.id) : eq(bundles.organizationId, whose.organizationId);
  return database(env)
    .update(bundles)
    .set({ expiresAt: new Date(0) })
    .where(areMeant);
}

export async function sweepBundles(env: Env): Promise<void> {
  const db = database(env);
  for (const row of await db.select().from(bundles).where(lte(bundles.expiresAt, new Date())).limit(SWEPT_AT_ONCE)) {
    await env.FILES.delete(bundleKey(row));
    await db.delete(bundles).where(eq(bundles.id, row.id));
  }
}

export function bundleKey({ organizationId, id }: Pick<BundleRow, "organizationId" | "id">): string {
  return `${organizationId}/bundles/${id}.zip`;
}

export function presentBundle({ id, originalName, uploadedAt, entry, candidateEntries }: BundleRow): Bundle {
  return { bundleId: id, originalName, uploadedAt: uploadedAt.toISOString(), entry, candidateEntries, status: "ready" };
}

/** The likeliest first: what the topmost package.json names, then usual names, then the least deep. */
async function findEntries(files: ZippedFile[]): Promise<string[]> {
  const depth = (path: string): number => path.split("/").length;
  const own = files.filter(({ path }) => !NO_ENTRY.test(path)).sort((a, b) => depth(a.path) - depth(b.path));
  const manifest = own.find(({ path }) => posix.basename(path) === "package.json");
  const named = manifest ? await entriesNamedIn(manifest) : [];
  const rank = (path: string): number => (named.includes(path) ? 0 : LIKELY_ENTRY.test(path) ? 1 : 2);
  return own
    .map(({ path }) => path)
    .filter((path) => SCRIPT.test(path))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, limits.candidatesPerScan);
}

async function entriesNamedIn({ path, size, open }: ZippedFile): Promise<string[]> {
  if (size > limits.definitionBytes) return [];
  try {
    const { main, bin } = asObject(JSON.parse(await text(await open())));
    return [main, bin, ...Object.values(asObject(bin))]
      .filter((entry) => typeof entry === "string")
      .map((entry) => posix.join(posix.dirname(path), entry));
  } catch (error) {
    throw invalidField("file", `holds a ${path} that cannot be read: ${(error as Error).message}`);
  }
}
