import { z } from "@hono/zod-openapi";
import { CredentialValue, KeyName, NewServer, Server } from "../../servers/schemas.ts";

const Choice = z.strictObject({
  name: z.string().max(100).optional().describe("The server's name, instead of the one made from the entry's"),
  values: z
    .record(KeyName, CredentialValue)
    .optional()
    .describe("Write-only. By the keys of the preview's `needs`. A blank one counts as not given"),
  mounts: NewServer.shape.mounts.describe("Folders that its process may see. A config cannot grant any itself"),
});
export type Choice = z.infer<typeof Choice>;

export const ImportRequest = z
  .strictObject({
    text: z.string().describe("A client's config, as JSON, TOML or YAML"),
    fileName: z.string().max(1024).optional().describe("Its extension helps where the text does not show its format"),
    dryRun: z.boolean().optional().describe("True gives a preview, and neither stores nor starts anything"),
    agents: z.array(z.string().max(64)).max(1000).optional().describe("Names of agents that get the new servers"),
    only: z
      .array(z.string())
      .max(1000)
      .optional()
      .describe("The `originalName` of each entry to import. By default all"),
    choices: z.record(z.string(), Choice).optional().describe("By `originalName`"),
  })
  .openapi("ImportRequest");
export type ImportRequest = z.infer<typeof ImportRequest>;

const Need = z.object({
  key: z.string().describe("Its key in `values`"),
  required: z.boolean().describe("True for a part of the URL or command, which is not kept secret and cannot wait"),
  description: z.string().nullable().describe("The prompt that the config has for it"),
});
export type Need = z.infer<typeof Need>;

const ImportedServer = Server.extend({
  originalName: z.string().describe("The entry's name in the config"),
  notes: z.array(z.string()).describe("What was changed or dropped, for people"),
  needs: z.array(Need).describe("The values that are still to be given"),
}).openapi("ImportedServer");
export type ImportedServer = z.infer<typeof ImportedServer>;

const Skipped = z.object({
  name: z.string().describe("The entry's name in the config"),
  reason: z.string(),
  code: z
    .enum(["already_present", "is_patchbay", "name_taken", "needs_values", "not_allowed", "invalid"])
    .describe("`name_taken` is mended by choosing a name, and `needs_values` by giving them"),
});
export type Skipped = z.infer<typeof Skipped>;

export const ImportResult = z
  .object({ servers: z.array(ImportedServer), skipped: z.array(Skipped) })
  .openapi("ImportResult");
export type ImportResult = z.infer<typeof ImportResult>;
