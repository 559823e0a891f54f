import type { Access } from "../../access/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { castOf } from "./cast.ts";
import { checkGraph, checkNames } from "./check-graph.ts";
import { checkTexts } from "./check-texts.ts";
import type { Definition } from "./definition.ts";
import { type Finding, isError, sentenceOf } from "./findings.ts";
import { graphOf } from "./graph.ts";
import { readText, readValue, writeText } from "./read.ts";
import type { Validation, WorkflowSource } from "./schemas.ts";

const MOST_FINDINGS = 50;

/** All that can be told without the organization. */
export function checkDefinition(definition: Definition): Finding[] {
  const misnamed = checkNames(definition);
  return [...(misnamed.length > 0 ? misnamed : checkGraph(graphOf(definition))), ...checkTexts(definition)];
}

export async function validate(env: Env, access: Access, { yaml, parsed }: WorkflowSource): Promise<Validation> {
  if ((yaml === undefined) === (parsed === undefined)) {
    throw new ApiError(400, "invalid_body", "Give the workflow either as yaml or as parsed.");
  }
  const { definition, findings, lineOf } = yaml === undefined ? readValue(parsed) : readText(yaml);
  const all = definition
    ? [...checkDefinition(definition), ...(await castOf(env, access, definition)).findings]
    : findings;
  const located = all
    .toSorted((a, b) => Number(isError(b)) - Number(isError(a)))
    .slice(0, MOST_FINDINGS)
    .map((finding) => ({ ...finding, line: lineOf(finding.path) }))
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return {
    valid: !all.some(isError),
    errors: located.filter(isError).map(sentenceOf),
    warnings: located.filter((finding) => !isError(finding)).map(sentenceOf),
    findings: located,
    parsed: definition,
  };
}

/** What is stored of a workflow that has no error. */
export async function requireValid(
  env: Env,
  access: Access,
  source: WorkflowSource,
): Promise<{ name: string; yaml: string; definition: Definition }> {
  const { valid, errors, warnings, parsed } = await validate(env, access, source);
  if (!valid || parsed === undefined) {
    throw new ApiError(400, "invalid_workflow", errors.slice(0, 5).join(" ")).withDetails({ valid, errors, warnings });
  }
  return { name: parsed.name, yaml: source.yaml ?? writeText(parsed), definition: parsed };
}
