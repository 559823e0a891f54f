import type { Answer, ModelRequest } from "../../tests/fixtures/models/script.ts";
import { type Call, script } from "./script.ts";

const LABEL = "_A script wrote this, not a model._";

/** Plays the script from its start with the results so far, and answers with what comes next. */
export function nextTurn(request: ModelRequest): Answer {
  const play = script(request.prompt);
  let step = play.next();
  for (const { name, text } of request.results) {
    // A search or a login was only the way to a call.
    if (step.done || name !== step.value.name) continue;
    const result = parsed(text);
    if (result === undefined) return ending(request, `I stopped, because \`${name}\` answered: ${text}`);
    step = play.next(result);
  }
  return step.done ? ending(request, step.value) : towards(step.value, request);
}

/** The samples answer with JSON. Anything else is a refusal or a failure. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The call itself or, once each, the login or the search that has to come first. */
function towards({ name, input, says }: Call, request: ModelRequest): Answer {
  const { tools, results, system } = request;
  const has = (tool: string): boolean => tools.some((each) => each.name === tool);
  if (has(name)) return { text: says, calls: [{ name, input }] };

  const login = name.replace(/__.*/, "__patchbay_login");
  if (has(login) && !results.some((each) => each.name === login)) return { calls: [{ name: login }] };
  const isDeferred = has("ToolSearch") && system.includes(name) && results.at(-1)?.name !== "ToolSearch";
  if (isDeferred) return { calls: [{ name: "ToolSearch", input: { query: `select:${name}` } }] };
  return ending(request, `I would need \`${name}\` for that, and it is not among my tools.`);
}

/** A workflow's node fails without the outputs that its prompt lists, so they are given, and left empty. */
function ending({ prompt }: ModelRequest, text: string): Answer {
  const keys = prompt.split("that has these keys:\n")[1]?.match(/(?<=^- )\w+/gm);
  const outputs = keys && `\`\`\`json\n${JSON.stringify(Object.fromEntries(keys.map((key) => [key, null])))}\n\`\`\``;
  return { text: [text, LABEL, outputs].filter(Boolean).join("\n\n") };
}
