import type { Json } from "../support/patchbay.ts";

/** The published schemas leave room for fields to come. In this copy, a field that is not declared is a fault. */
export function withClosedReplies(document: Json): Json {
  const copy = structuredClone(document);
  const closed: Record<string, Json> = {};

  /** Under a new name, since a request may share the schema. */
  function closedReference(reference: string): string {
    const name = `Closed${reference.split("/").at(-1)}`;
    if (!(name in closed)) {
      closed[name] = {};
      closed[name] = close(resolve({ $ref: reference }));
    }
    return `#/components/schemas/${name}`;
  }

  /** A schema that extends another is made one, or each half would refuse the other's fields. */
  function resolve({ $ref, allOf = [], ...own }: Json): Json {
    const parts = [...($ref ? [document.components.schemas[$ref.split("/").at(-1)]] : []), ...allOf].map(resolve);
    const all = [...parts, own];
    const whole = Object.assign({}, ...all);
    whole.properties &&= Object.assign({}, ...all.map((part) => part.properties));
    whole.required &&= [...new Set(all.flatMap((part) => part.required ?? []))];
    return whole;
  }

  function close(given: Json): Json {
    if (given.$ref) return { ...given, $ref: closedReference(given.$ref) };
    const schema = resolve(given);
    if (schema.properties && schema.oneOf) {
      const { oneOf, ...shared } = schema;
      return { oneOf: oneOf.map((branch: Json) => close({ allOf: [shared, branch] })) };
    }
    for (const key of ["oneOf", "anyOf"]) schema[key] &&= schema[key].map(close);
    for (const key of ["items", "additionalProperties", "contentSchema"])
      if (typeof schema[key] === "object") schema[key] = close(schema[key]);
    if (!schema.properties) return schema;
    const properties = Object.entries(schema.properties).map(([name, each]) => [name, close(each)]);
    return { additionalProperties: false, ...schema, properties: Object.fromEntries(properties) };
  }

  for (const { responses } of Object.values<Json>(copy.paths).flatMap((methods) => Object.values<Json>(methods))) {
    for (const { content = {} } of Object.values<Json>(responses)) {
      for (const media of Object.values<Json>(content)) media.schema &&= close(media.schema);
    }
  }
  Object.assign(copy.components.schemas, closed);
  return copy;
}
