import { asObject, tryParseJson } from "./json.ts";

/** What the JSON body of another service's error says, without its braces. Undefined if it has none of the usual fields. */
export function wordsInErrorBody(body: string): string | undefined {
  const { error, error_description, message, detail, errors } = asObject(tryParseJson(body));
  const [firstError] = Array.isArray(errors) ? errors : [];
  const places = [asObject(error).message, error, error_description, message, detail, asObject(firstError).message];
  return [...new Set(places.filter((place) => typeof place === "string" && place !== ""))].join(": ") || undefined;
}
