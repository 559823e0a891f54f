// A record can be read, edited and sent back whole.
import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { ApiError } from "./errors.ts";
import { tolerating } from "./routing.ts";

export type ReadOnly<Stored> = {
  /** What a refusal calls the record. */
  noun: string;
  fields: (keyof Stored & string)[];
  /** Those that move between a read and a write with nobody editing the record. */
  observed?: (keyof Stored)[];
};

export function readOnlyFields<Shape extends z.ZodRawShape>(
  record: z.ZodObject<Shape>,
  settings: z.ZodObject,
): (keyof Shape & string)[] {
  return Object.keys(record.shape).filter((field) => !Object.hasOwn(settings.shape, field));
}

/** The schema of a request for `changesIn`. */
export function orSentBack<Schema extends z.ZodObject>(changes: Schema, { fields }: { fields: string[] }): Schema {
  return tolerating(changes, fields, "Read-only: accepted so that a record can be sent back as it was read");
}

/** The request without its read-only fields, which must be as they are stored. */
export function changesIn<Request extends object, Stored>(
  request: Request,
  stored: Stored,
  { noun, fields, observed = [] }: ReadOnly<Stored>,
): Request {
  const differs = (field: keyof Stored): boolean => {
    const given = Reflect.get(request, field);
    return given !== undefined && !isDeepStrictEqual(given, JSON.parse(JSON.stringify(stored[field] ?? null)));
  };
  const altered = fields.filter(differs);
  if (altered.some((field) => field === "updatedAt")) {
    throw protectedField("updatedAt", `is not the stored value. Read the ${noun} again.`);
  }
  const wasRead = Reflect.get(request, "updatedAt") !== undefined;
  const refused = altered.find((field) => !(wasRead && observed.includes(field)));
  if (refused !== undefined) throw protectedField(refused, "is read-only.");

  const changes = { ...request };
  for (const field of fields) Reflect.deleteProperty(changes, field);
  return changes;
}

export function protectedField(field: string, problem: string): ApiError {
  return new ApiError(400, "protected_field", `${field}: ${problem}`, field);
}
