import { z } from "@hono/zod-openapi";
import { limits } from "../../platform/limits.ts";

const Text = z
  .string("must be a text.")
  .max(limits.credentialLength, `must have at most ${limits.credentialLength} characters.`);
const Scalar = z
  .union([z.string(), z.number(), z.bigint(), z.boolean()], { error: "must be a text." })
  .transform(String)
  .pipe(Text);
// The size is checked before the items, so that a huge list costs one complaint and not one for each.
const List = z
  .array(z.unknown(), "must be a list of texts.")
  .max(limits.entriesPerList, "is too long.")
  .pipe(z.array(Scalar));
const Values = z
  .record(z.string(), z.unknown(), "must be an object of names and values.")
  .refine((values) => Object.keys(values).length <= limits.keysPerServer, `may have ${limits.keysPerServer} names.`)
  .pipe(z.record(z.string(), Scalar.nullable()));
const Flag = z.union([z.boolean(), z.stringbool()], { error: "must be true or false." });
const Duration = Scalar.pipe(z.coerce.number<string>("must be a number."));
const Scopes = z.union([List, Text.transform((text) => text.split(/[\s,]+/).filter(Boolean))]);

const ZedCommand = z.object({ path: Text, args: List.nullish(), env: Values.nullish() });

/** `oauth` in Claude Code, Gemini CLI and OpenCode, `auth` in Cursor, and the JSON of mcp-remote's flags. */
export const OAuthSpellings = z
  .object(
    {
      enabled: Flag.nullable(),
      clientId: Scalar,
      client_id: Scalar,
      CLIENT_ID: Scalar,
      clientSecret: Scalar,
      client_secret: Scalar,
      CLIENT_SECRET: Scalar,
      scopes: Scopes,
      scope: Scopes,
      authorizationUrl: Text,
      tokenUrl: Text,
    },
    "must be an object.",
  )
  .partial();
export type OAuthSpellings = z.infer<typeof OAuthSpellings>;

const fields = {
  name: Scalar,
  description: Text,
  type: Text,
  transport: z.union([Text, z.object({ type: Text }).transform(({ type }) => type)], { error: "must be a text." }),
  transportType: Text,
  enabled: Flag,
  disabled: Flag,

  command: z.union([Text, List, ZedCommand], { error: "must be a text or a list of texts." }),
  cmd: Text,
  args: List,
  cwd: Text,
  env: Values,
  environment: Values,
  envs: Values,
  env_vars: List,
  env_keys: List,

  url: Text,
  httpUrl: Text,
  serverUrl: Text,
  uri: Text,
  headers: Values,
  http_headers: Values,
  env_http_headers: Values,
  requestOptions: z.object({ headers: Values.nullish() }, "must be an object."),
  requestInit: z.object({ headers: Values.nullish() }, "must be an object."),
  bearer_token: Text,
  bearer_token_env_var: Text,
  oauth: z.union([z.boolean().transform((enabled): OAuthSpellings => ({ enabled })), OAuthSpellings]),
  auth: z.union([z.literal("oauth").transform((): OAuthSpellings => ({ enabled: true })), OAuthSpellings]),

  disabledTools: List,
  disabled_tools: List,
  excludeTools: List,
  enabled_tools: List,
  includeTools: List,
  available_tools: List,
  tools: z.unknown(),
  timeout: Duration,
  tool_timeout_sec: Duration,
};

/** An entry's settings, in the spellings of all the clients that Patchbay knows. */
export const Spellings = z.object(fields).partial();
export type Spellings = z.infer<typeof Spellings>;
