import { asObject, isObject, type JsonObject } from "../../platform/json.ts";

const MOST_SUBSCHEMAS = 1000;
const DEEPEST = 12;
const BOUNDS = [
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
  ...["minLength", "maxLength", "minItems", "maxItems"],
];

/**
 * A small tree that accepts all that the schema does, and is safe to interpret. It has no regular expression and no
 * reference: one within the schema is written out, and any other, or one that leads back to itself, accepts anything.
 * So do keywords such as `not`, under which a looser part would make a stricter whole.
 */
export function relax(root: JsonObject): JsonObject {
  let room = MOST_SUBSCHEMAS;

  function visit(schema: unknown, ancestors: JsonObject[]): JsonObject {
    if (!isObject(schema) || room-- <= 0 || ancestors.length >= DEEPEST || ancestors.includes(schema)) return {};
    // An `$id` gives the references under it another meaning, and `nullable` is OpenAPI's.
    if ((schema !== root && schema.$id !== undefined) || schema.nullable === true) return {};
    const within = (part: unknown): JsonObject => visit(part, [...ancestors, schema]);
    if (schema.$ref !== undefined) return within(resolve(root, schema.$ref));

    const { properties, additionalProperties, items, allOf } = schema;
    const relaxed = plainKeywordsOf(schema);
    if (isObject(properties)) {
      relaxed.properties = Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, within(part)]));
    }
    if (additionalProperties !== undefined && schema.patternProperties === undefined) {
      relaxed.additionalProperties = additionalProperties !== false && within(additionalProperties);
    }
    if (isObject(items) && schema.prefixItems === undefined) relaxed.items = within(items);
    const choices = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(choices) && choices.length > 0) relaxed.anyOf = choices.map(within);
    if (Array.isArray(allOf)) relaxed.allOf = allOf.map(within);
    return relaxed;
  }

  return visit(root, []);
}

function plainKeywordsOf(schema: JsonObject): JsonObject {
  const kept: JsonObject = {};
  if (isNames([schema.type].flat())) kept.type = schema.type;
  if (isNames(schema.required)) kept.required = schema.required;
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (Array.isArray(values) && values.length > 0) kept.enum = values;
  for (const keyword of BOUNDS) {
    const bound = schema[keyword];
    // Past this, the validator could not tell a number from its neighbour.
    if (typeof bound === "number" && Math.abs(bound) <= Number.MAX_SAFE_INTEGER) kept[keyword] = bound;
  }
  return kept;
}

function isNames(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.length <= MOST_SUBSCHEMAS && value.every(isText);
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

/** Follows a JSON Pointer (RFC 6901) through objects. */
function resolve(root: JsonObject, reference: unknown): unknown {
  if (typeof reference !== "string" || !reference.startsWith("#/")) return undefined;
  const steps = reference.slice(2).split("/", DEEPEST * 2 + 1);
  if (steps.length > DEEPEST * 2) return undefined;
  return steps.reduce<unknown>((part, step) => asObject(part)[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}
