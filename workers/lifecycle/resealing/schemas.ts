import { z } from "@hono/zod-openapi";

export const ResealQuery = z.object({
  cursor: z
    .string()
    .regex(/^\d{1,3}\.\d{1,15}$/, "must be the `cursor` of the previous answer.")
    .optional(),
});

const Tally = z.object({
  place: z.string().describe("A table's column, or the vaults of a table's logins"),
  current: z.number().describe("Values that now need only the first key"),
  remaining: z.number().describe("Values that may still need an older key. Keep it, and go through again"),
  unreadable: z.number().describe("Values that none of the keys opens. They must be entered again"),
});
export type Tally = z.infer<typeof Tally>;

export const ResealStep = z
  .object({
    keyIds: z.array(z.string()).describe("Names of the keys in `SEALING_KEYS`, in order. They reveal nothing of them"),
    places: z.array(Tally).describe("What this step went through"),
    cursor: z.string().nullable().describe("Leads to the next step. Null after the last"),
  })
  .openapi("ResealStep");
export type ResealStep = z.infer<typeof ResealStep>;
