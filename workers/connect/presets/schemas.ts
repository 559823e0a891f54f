import { z } from "@hono/zod-openapi";

const PRESET_CATEGORIES = [
  "Work",
  "Google",
  "Development",
  "Databases",
  "Business",
  "Documentation",
  "Utilities",
] as const;

const PresetField = z
  .object({
    key: z.string(),
    label: z.string(),
    hint: z.string(),
    example: z.string().optional().describe("A made-up value of the right form"),
    secret: z.boolean(),
    place: z
      .enum(["credentials", "auth", "login"])
      .describe("The field of a new server that takes it under `key`; or `login`, if each member enters their own"),
  })
  .openapi("PresetField");
export type PresetField = z.infer<typeof PresetField>;

const connection = {
  type: z.enum(["http", "stdio"]),
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  url: z.string().optional(),
  envKeys: z.array(z.string()),
  argKeys: z.array(z.string()),
};

const PresetMethod = z
  .object({
    id: z.string().describe("For `source.method`"),
    label: z.string(),
    kind: z
      .enum(["oauth", "oauthApp", "personalKey", "sharedKey", "none"])
      .describe("With `oauth` Patchbay registers itself; `oauthApp` takes an app that was registered beforehand"),
    steps: z.array(z.string()).describe("How to register the app, with the record's redirect URL, or to make the key"),
    fields: z.array(PresetField),
    ...connection,
    writable: z.object({ args: connection.args, url: connection.url }).optional().describe("With `source.allowWrites`"),
  })
  .describe("A way to authenticate. A vendor's remote server may take one, and only a package another")
  .openapi("PresetMethod");
export type PresetMethod = z.infer<typeof PresetMethod>;

export const Preset = z
  .object({
    name: z.string().describe("For `source.presetName`. It is also valid as a server's name"),
    title: z.string(),
    description: z.string(),
    category: z.enum(PRESET_CATEGORIES),
    docsUrl: z.string(),
    caveat: z.string().optional().describe("What to know before connecting"),
    ...connection,
    canAllowWrites: z.boolean().describe("Whether it is read-only until `source.allowWrites` is set"),
    needsMounts: z.boolean().describe("Whether it works on the folders in `mounts`, and needs at least one"),
    methods: z.array(PresetMethod).describe("Those with a login for each member come first"),
    defaultMethod: z.string().describe("Applies when a request chooses none. The connection and keys above are its"),
  })
  .openapi("Preset");
export type Preset = z.infer<typeof Preset>;
