import type { Definition, HumanNode, Node } from "./definition.ts";
import { parseExpression, pathsInExpression } from "./expression.ts";
import { error, type Finding, warning } from "./findings.ts";
import { fieldsOf } from "./human.ts";
import { problemOfInput } from "./inputs.ts";
import { ANSWER, EXHAUSTED, keysOf, RESERVED, RETRY_CONTEXT } from "./state.ts";
import { parseTemplate, pathsInTemplate } from "./template.ts";
import { LanguageError, type Path } from "./values.ts";

type Where = Finding["path"];
/** What the state can hold. */
type Known = { inputs: string[]; nodes: Map<string, { node: Node; keys: string[] }>; flat: Set<string> };

/** Inputs, outputs and fields, and the conditions and templates that refer to them. */
export function checkTexts({ input, nodes, edges }: Definition): Finding[] {
  const inputs = Object.keys(input ?? {});
  const keyed = new Map(Object.entries(nodes).map(([name, node]) => [name, { node, keys: keysOf(node) }]));
  const outputs = keyed.values().flatMap(({ keys }) => keys);
  const known = { inputs, nodes: keyed, flat: new Set([...inputs, ...outputs, EXHAUSTED]) };
  const condition = (where: Where, text?: string): Finding[] =>
    text === undefined ? [] : checkPaths(known, where, () => pathsInExpression(parseExpression(text)));
  const template = (where: Where, text = ""): Finding[] =>
    checkPaths(known, where, () => pathsInTemplate(parseTemplate(text)).filter(([first]) => first !== RETRY_CONTEXT));

  const ofInputs = Object.entries(input ?? {}).flatMap(([name, field]) => {
    const problem = (field.default ?? null) !== null && problemOfInput(field, field.default);
    return [...checkKeys(["input", name], [name]), ...(problem ? [error(["input", name, "default"], problem)] : [])];
  });
  const ofNodes = [...keyed].flatMap(([name, { node, keys }]) => {
    const at = (...rest: Where): Where => ["nodes", name, ...rest];
    const findings = checkKeys(at(), keys);
    if (node.type === "condition") {
      const each = node.conditions.map(({ expression }, index) =>
        condition(at("conditions", index, "expression"), expression),
      );
      return [...findings, ...each.flat()];
    }
    findings.push(...template(at("prompt"), node.prompt));
    if (node.type === "human") {
      const texts = (["title", "question"] as const).flatMap((key) => template(at("human", key), node.human?.[key]));
      return [...findings, ...texts, ...checkFields(at(), node)];
    }
    if (node.session_key !== undefined)
      findings.push(warning(at("session_key"), "has no effect. See resume_on_retry."));
    if (node.output_format === "json" && keys.length === 0)
      findings.push(warning(at("output_format"), "has no effect without outputs."));
    return findings;
  });
  const ofEdges = edges.flatMap((edge, index) => [
    ...condition(["edges", index, "condition"], edge.condition),
    ...template(["edges", index, "retry_context"], edge.retry_context),
  ]);
  return [...ofInputs, ...ofNodes, ...ofEdges];
}

function checkKeys(where: Where, keys: string[]): Finding[] {
  return keys.flatMap((key, index) => {
    if (RESERVED.includes(key)) return error(where, `cannot use the name "${key}", which is reserved.`);
    return keys.indexOf(key) < index ? error(where, `has "${key}" twice.`) : [];
  });
}

function checkFields(where: Where, node: HumanNode): Finding[] {
  return fieldsOf(node).flatMap(({ name, type, options, default: fallback }) => {
    if (type === "select" && !options?.length) return error(where, `needs options for its field "${name}".`);
    const problem =
      fallback !== undefined && problemOfInput(type === "select" ? { enum: options } : { type }, fallback);
    return problem ? error(where, `the default of its field "${name}" ${problem}`) : [];
  });
}

function checkPaths(known: Known, where: Where, parse: () => Path[]): Finding[] {
  try {
    const problems = parse().flatMap((path) => {
      const problem = problemOf(known, path);
      return problem ? `refers to ${path.join(".").slice(0, 200)}, ${problem}` : [];
    });
    return [...new Set(problems)].map((problem) => error(where, problem));
  } catch (fault) {
    if (fault instanceof LanguageError) return [error(where, fault.message)];
    throw fault;
  }
}

function problemOf({ inputs, nodes, flat }: Known, [first = "", name, ...rest]: Path): string | false {
  if (first !== "inputs" && first !== "nodes" && first !== "human")
    return !flat.has(first) && "which is no input or output.";
  if (name === undefined) return false;
  if (first === "inputs") return !inputs.includes(name) && `but there is no input named "${name}".`;
  const { node, keys = [] } = nodes.get(name) ?? {};
  if (node === undefined) return `but there is no node named "${name}".`;
  if (first === "human" && node.type !== "human") return `but "${name}" is not a human node.`;
  if (first === "human" && (rest[0] ?? "latest") !== "latest") return `but an answer is under human.${name}.latest.`;
  const key = rest[first === "human" ? 1 : 0];
  const all = (node.type ?? "agent") === "agent" ? [...new Set([...keys, ANSWER])] : keys;
  return key !== undefined && !all.includes(key) && `but "${name}" has only: ${all.join(", ").slice(0, 200)}.`;
}
