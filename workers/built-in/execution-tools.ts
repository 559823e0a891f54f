import { z } from "@hono/zod-openapi";
import { NEEDS_EXECUTION } from "../access/index.ts";
import { callingRun, inlineLength, openArtifact, Pause, PROGRESS, saveArtifact } from "../executions/index.ts";
import type { Field } from "../executions/schemas.ts";
import { notFound } from "../platform/errors.ts";
import { defineTool } from "./define.ts";

// These change nothing outside the execution, so they count as reading, and work in plan mode.

const askUser = defineTool({
  name: "ask_user",
  description: "Ask the user a question, and wait for the answer. Use it only when you cannot go on without them.",
  role: "reads",
  needs: NEEDS_EXECUTION,
  input: z.strictObject({
    question: z.string().trim().min(1).max(10_000),
    options: z.array(z.string().min(1).max(200)).max(20).optional().describe("Answers to suggest"),
  }),
  async run(_runtime, access, { question, options }) {
    const { id, callId, work } = callingRun(access);
    const node = `question-${callId}`;
    const answer = work.journal.fold(PROGRESS).answers.get(node);
    if (answer !== undefined) return answer;
    const field: Field = { name: "answer", type: "text", required: true, options };
    throw new Pause([{ kind: "question", executionId: id, node, text: question, fields: [field] }]);
  },
});

const save = defineTool({
  name: "save_artifact",
  description: "Save a text file for the user, such as a report or a patch. It is listed with the execution.",
  role: "reads",
  needs: NEEDS_EXECUTION,
  input: z.strictObject({
    filename: z
      .string()
      .max(200)
      .refine((name) => /^[^/\\\p{Cc}]+$/u.test(name), "must be a name without a folder."),
    content: z.string(),
    description: z.string().max(500).optional(),
  }),
  async run(_runtime, access, { filename, content, description = "" }) {
    const { callId, work } = callingRun(access);
    const mediaType = filename.toLowerCase().endsWith(".md") ? "text/markdown" : "text/plain";
    const { id, bytes } = await saveArtifact(
      work,
      `${callId}-saved`,
      { name: filename.toWellFormed(), mediaType, description },
      content,
    );
    return { id, bytes };
  },
});

const read = defineTool({
  name: "read_artifact",
  description: "Read a part of an artifact, such as the rest of a long result.",
  role: "reads",
  needs: NEEDS_EXECUTION,
  input: z.strictObject({ id: z.string().max(128), offset: z.int().min(0).default(0).describe("In bytes") }),
  async run({ env }, access, { id, offset }) {
    // Half, so that the part is not itself too long once it is quoted.
    const length = Math.floor(inlineLength(callingRun(access).work) / 2);
    const file = await openArtifact(env, access.member, id, { offset, length });
    if (file === undefined) throw notFound("artifact");
    // A character that the end cuts in two is left for the next part.
    const text = new TextDecoder().decode(await file.bytes(), { stream: true });
    const end = offset + Math.min(Buffer.byteLength(text), length);
    return { text, nextOffset: end < file.size ? end : undefined };
  },
});

export const executionTools = [askUser, save, read];
