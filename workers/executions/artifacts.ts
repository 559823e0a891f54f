import type { Env } from "../platform/env.ts";
import { invalidField, limitReached } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { PROGRESS } from "./progress.ts";
import type { Artifact } from "./schemas.ts";
import type { Work } from "./work.ts";

type Whose = { organizationId: string; id: string };

/** `key` tells it from the execution's others. Saving under the same key again changes nothing. */
export async function saveArtifact(
  { runtime, setup, journal }: Work,
  key: string,
  about: Omit<Artifact, "id" | "bytes">,
  body: string | Uint8Array,
): Promise<Artifact> {
  const { artifacts } = journal.fold(PROGRESS);
  const id = `${setup.id}-${key}`;
  const known = artifacts.find((artifact) => artifact.id === id);
  if (known !== undefined) return known;
  if (artifacts.length >= limits.artifactsPerExecution) {
    throw limitReached(`An execution can keep ${limits.artifactsPerExecution} artifacts.`);
  }
  const customMetadata = { name: about.name, memberId: setup.memberId };
  const httpMetadata = { contentType: about.mediaType };
  await runtime.env.FILES.put(pathOf(setup.organizationId, id), body, { customMetadata, httpMetadata });
  const artifact = { id, ...about, bytes: Buffer.byteLength(body) };
  journal.append({ type: "artifact", artifact });
  return artifact;
}

/** The id is the proof: it is too long to guess, and reaches a model only from its own conversation or its children. */
export async function openArtifact(
  env: Env,
  member: Whose,
  id: string,
  range?: { offset: number; length: number },
): Promise<R2ObjectBody | undefined> {
  const path = pathOf(member.organizationId, id);
  const head = await env.FILES.head(path);
  if (head?.customMetadata?.memberId !== member.id) return undefined;
  if (range && range.offset > 0 && range.offset >= head.size) {
    throw invalidField("offset", `must be less than the size, ${head.size}.`);
  }
  return (await env.FILES.get(path, { range })) ?? undefined;
}

export async function deleteArtifacts(env: Env, { organizationId, id }: Whose): Promise<void> {
  const { objects } = await env.FILES.list({ prefix: pathOf(organizationId, `${id}-`) });
  if (objects.length > 0) await env.FILES.delete(objects.map(({ key }) => key));
}

function pathOf(organizationId: string, artifactId: string): string {
  return `artifacts/${organizationId}/${artifactId}`;
}
