import { invalidField } from "../../platform/errors.ts";
import type { AuthInput, ServerChanges } from "../../servers/schemas.ts";
import type { Definition, Method } from "./definition.ts";
import { expand } from "./expand.ts";

/** What a request says of the method. `keys` are the ones that it names, as the preset calls them. */
type Wishes = Pick<ServerChanges, "auth" | "type"> & { id?: string; keys?: string[] };

const KINDS: Record<AuthInput["type"], Method["kind"][]> = {
  oauth2: ["oauth", "oauthApp"],
  personalKey: ["personalKey"],
  apiKey: ["sharedKey"],
  // A shared key travels in a header or a variable, so its record's `auth` is `none` too.
  none: ["none", "sharedKey"],
};

/** The method that a request names or implies. A record keeps its `current` one unless `id` or `auth` rule it out. */
export function chooseMethod(preset: Definition, wishes: Wishes = {}, current?: string): Method {
  const { id, auth } = wishes;
  const named = preset.methods.filter((method) => id === undefined || method.id === id);
  const [first, ...others] = named.filter(({ kind }) => auth === undefined || KINDS[auth.type].includes(kind));
  if (first !== undefined) {
    const allowed: Definition["methods"] = [first, ...others];
    return allowed.find((method) => method.id === current) ?? likeliest({ ...preset, methods: allowed }, wishes);
  }

  const offered = preset.methods.map((method) => `"${method.id}"`).join(", ");
  if (named.length === 0) throw invalidField("source.method", `must be one of ${preset.title}'s methods: ${offered}.`);
  if (id !== undefined) throw invalidField("auth.type", `does not go with the method "${id}". Leave auth out.`);
  throw invalidField("auth.type", `fits none of ${preset.title}'s methods. Set source.method to one of ${offered}.`);
}

function likeliest(preset: Definition, { auth, type, keys = [] }: Wishes): Method {
  const bringsClient = auth?.type === "oauth2" && Boolean(auth.clientId);
  const needsNothing = preset.methods.some(({ kind }) => kind === "oauth" || kind === "none");
  const preferences: ((method: Method) => boolean)[] = [
    ({ fields }) => keys.every((key) => fields.some((field) => field.key === key)),
    (method) => expand({ preset, method }).type === type,
    ({ kind }) => kind === "oauthApp" && bringsClient,
    ({ kind }) => kind === "sharedKey" && keys.length > 0,
    ({ kind }) => kind === "none" && auth?.type === "none",
    ({ kind }) => kind === "sharedKey" && !needsNothing,
  ];
  // Each preference narrows the choice, unless it would leave nothing. Where `type` has ruled out a login, a key is
  // shared, as it is by default.
  let methods: Method[] = preset.methods;
  for (const isPreferred of preferences) if (methods.some(isPreferred)) methods = methods.filter(isPreferred);
  const [first = preset.methods[0]] = methods;
  return first.kind === "personalKey" ? (methods.find(({ kind }) => kind === "sharedKey") ?? first) : first;
}
