import { z } from "@hono/zod-openapi";
import type { Access } from "../access/index.ts";
import type { BuiltInTool } from "../calls/index.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { describeIssue } from "../platform/routing.ts";

type Hints = Record<"destructiveHint" | "idempotentHint" | "openWorldHint", boolean>;

type Declaration<Input extends z.ZodObject> = {
  name: string;
  description: string;
  input: Input;
  needs?: BuiltInTool["needs"];
  isRepeatable?: boolean;
  run(runtime: Runtime, access: Access, input: z.infer<Input>): Promise<JsonObject>;
} & ({ role: "reads"; hints?: never } | { role: Exclude<BuiltInTool["role"], "reads">; hints: Hints });

/** Checked all the same. Listing them would cost every client tokens, for limits that few calls come near. */
const UNLISTED = ["minLength", "maxLength", "maxItems", "propertyNames"];

export const CREATES: Hints = { destructiveHint: false, idempotentHint: false, openWorldHint: false };
export const OVERWRITES: Hints = { destructiveHint: true, idempotentHint: true, openWorldHint: false };

/** A tool whose input is checked as a route's is, and whose refusals are results that a model can act on. */
export function defineTool<Input extends z.ZodObject>(declaration: Declaration<Input>): BuiltInTool {
  const { name, description, role, needs, isRepeatable = role === "reads", hints, input, run } = declaration;
  const { $schema: _, ...inputSchema } = z.toJSONSchema(input, {
    io: "input",
    override({ jsonSchema }) {
      for (const keyword of UNLISTED) delete jsonSchema[keyword];
    },
  });
  const annotations = { readOnlyHint: role === "reads", openWorldHint: false, ...hints };
  return {
    definition: { name, description, inputSchema, annotations },
    role,
    needs,
    isRepeatable,
    refuse(given) {
      const { error } = input.safeParse(given);
      return error && failure(describeIssue(error.issues[0]));
    },
    async run(runtime, access, given) {
      const parsed = input.safeParse(given);
      try {
        if (!parsed.success) throw describeIssue(parsed.error.issues[0]);
        const output = await run(runtime, access, parsed.data);
        return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
      } catch (error) {
        if (error instanceof ApiError) return failure(error);
        throw error;
      }
    },
  };
}

/** Output is built from named fields, so that one which a record gains later never reaches a model unseen. */
export function pick<Source, Field extends keyof Source>(
  source: Source,
  fields: readonly Field[],
): Pick<Source, Field> {
  return Object.fromEntries(fields.map((field) => [field, source[field]])) as Pick<Source, Field>;
}

function failure({ message, code }: ApiError): JsonObject {
  return { content: [{ type: "text", text: `${message} (${code})` }], isError: true };
}
