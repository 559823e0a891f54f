import { asObject, type JsonObject } from "../platform/json.ts";

/**
 * Providers take only a plain object at the top of a tool's schema, and refuse the whole request over one that has
 * more. Alternatives become optional properties. The tool itself still judges the arguments.
 */
export function objectSchema(schema: JsonObject): JsonObject {
  const { allOf, anyOf, oneOf, not: _, enum: __, const: ___, ...plain } = schema;
  const always = [...branchesOf(allOf, schema), plain];
  const all = [...branchesOf(anyOf, schema), ...branchesOf(oneOf, schema), ...always];
  const properties = Object.fromEntries(all.flatMap((branch) => Object.entries(asObject(branch.properties))));
  const required = [...new Set(always.flatMap((branch) => (Array.isArray(branch.required) ? branch.required : [])))];
  return { ...plain, type: "object", properties, ...(required.length > 0 && { required }) };
}

function branchesOf(list: unknown, root: JsonObject): JsonObject[] {
  return (Array.isArray(list) ? list : []).map(asObject).map((branch) => {
    const [, section, name] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(branch.$ref)) ?? [];
    return section && name ? asObject(asObject(root[section])[name]) : branch;
  });
}
