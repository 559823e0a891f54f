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
  const allowed = named.filter(({ kind }) => auth === undefined || KINDS[auth.type].includes(kind));
  const chosen = allowed.find((method) => method.id === current) ?? likeliest(preset, allowed, wishes);
  if (chosen !== undefined) return chosen;

  const offered = preset.methods.map((method) => `"${method.id}"`).join(", ");
  if (named.length === 0) throw invalidField("source.method", `must be one of ${preset.title}'s methods: ${offered}.`);
  if (id !== undefined) throw invalidField("auth.type", `does not go with the method "${id}". Leave auth out.`);
  throw invalidField("auth.type", `fits none of ${preset.title}'s methods. Set source.method to one of ${offered}.`);
}

function likeliest(preset: Definition, allowed: Method[], { auth, type, keys = [] }: Wishes): Method | undefined {
  let methods = prefer(allowed, ({ fields }) => keys.every((key) => fields.some((field) => field.key === key)));
  methods = prefer(methods, (method) => expand({ preset, method }).type === type);

  const needsSetup = !methods.some(({ kind }) => kind === "oauth" || kind === "none");
  if (keys.length > 0 || needsSetup) methods = prefer(methods, ({ kind }) => kind === "sharedKey");
  else if (auth?.type === "none") methods = prefer(methods, ({ kind }) => kind === "none");
  return methods[0];
}

/** Narrows the choice, unless that would leave nothing. */
function prefer(methods: Method[], isPreferred: (method: Method) => boolean): Method[] {
  return methods.some(isPreferred) ? methods.filter(isPreferred) : methods;
}
