import { ApiError } from "../../platform/errors.ts";
import { asObject, type JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { Reply } from "../../upstream/index.ts";
import { saveArtifact } from "../artifacts.ts";
import { PROGRESS } from "../progress.ts";
import type { Event } from "../schemas.ts";
import { BYTES_PER_TOKEN } from "./compaction.ts";
import type { AgentWork } from "./run-access.ts";

export type Result = Pick<Extract<Event, { type: "call.finished" }>, "outcome" | "text">;

/** Of the model's context, for one result. */
const SHARE_OF_WINDOW = 0.15;
const MEDIA_TYPE = /^[\w.+-]{1,60}\/[\w.+-]{1,60}$/;

export function inlineLength({ journal }: AgentWork): number {
  const window = journal.fold(PROGRESS).context?.window ?? Number.POSITIVE_INFINITY;
  return Math.min(limits.inlineResultLength, Math.floor(window * SHARE_OF_WINDOW * BYTES_PER_TOKEN));
}

/** A tool's reply as text for the model. What is not text, or too long, becomes an artifact. */
export async function textOfReply(work: AgentWork, callId: string, name: string, reply: Reply): Promise<string> {
  const { result, error } = reply;
  const blocks = Array.isArray(result?.content) ? result.content.map(asObject) : [];
  const texts = error ? [`${error.message} (code ${error.code})`] : [];
  for (const [index, block] of blocks.entries()) texts.push(await textOfBlock(work, `${callId}.${index}`, name, block));
  if (result?.structuredContent !== undefined && !blocks.some(({ type }) => type === "text")) {
    texts.push(JSON.stringify(result.structuredContent));
  }
  const whole = texts.join("\n") || "(The tool returned nothing.)";
  const most = inlineLength(work);
  if (whole.length <= most) return whole;
  const note = await keep(work, callId, `${name}.txt`, "text/plain", whole);
  const start = whole.slice(0, Math.floor(most / 2)).toWellFormed();
  return `${start}\n\n[The result is too long, and is cut here. ${note} patchbay__read_artifact reads on from offset ${Buffer.byteLength(start)}.]`;
}

async function textOfBlock(work: AgentWork, key: string, toolName: string, block: JsonObject): Promise<string> {
  const holder = block.type === "resource" ? asObject(block.resource) : block;
  if (typeof holder.text === "string") return holder.text;
  const data = holder.data ?? holder.blob;
  if (typeof data !== "string") return JSON.stringify(block);
  const mediaType = MEDIA_TYPE.exec(String(holder.mimeType))?.[0] ?? "application/octet-stream";
  const name = `${toolName}.${mediaType.split(/[/+]/)[1]}`;
  return `[A file of type ${mediaType}. ${await keep(work, key, name, mediaType, Buffer.from(data, "base64"))}]`;
}

async function keep(
  work: AgentWork,
  key: string,
  name: string,
  mediaType: string,
  body: string | Buffer,
): Promise<string> {
  try {
    const { id, bytes } = await saveArtifact(work, key, { name, mediaType, description: "A tool's result" }, body);
    return `All of it, ${bytes} bytes, is the artifact ${id}.`;
  } catch (error) {
    if (error instanceof ApiError) return `It could not be kept. ${error.message}`;
    throw error;
  }
}
