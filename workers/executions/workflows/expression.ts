import jsep from "jsep";
import { limits } from "../../platform/limits.ts";
import { BINARY, FUNCTIONS, type Operation, UNARY } from "./operations.ts";
import { isTruthy, LanguageError, lookUp, type Path } from "./values.ts";

/** All that a condition can be. Whatever else jsep reads is refused on the way here. */
export type Expression = { value: unknown } | { path: Path } | { operation: Operation; operands: Expression[] };

/** A node's name may hold a hyphen, which is a minus everywhere else. */
const DOTTED = /(?:(?:nodes|human)\.[\w-]+|[A-Za-z_]\w*)(?:\.\w+)*/y;
const CONSTANTS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

for (const [word, { precedence }] of BINARY) {
  for (const spelling of [word, word.toUpperCase()]) jsep.addBinaryOp(spelling, precedence);
}
jsep.hooks.add("gobble-token", function readName(env) {
  DOTTED.lastIndex = this.index;
  const [name] = DOTTED.exec(this.expr) ?? [];
  if (name === undefined) return;
  this.index += name.length;
  env.node = /^not$/i.test(name)
    ? { type: "UnaryExpression", operator: "!", argument: this.gobbleToken() ?? this.throwError("Expected a value") }
    : this.gobbleTokenProperty({ type: "Identifier", name });
});

export function parseExpression(text: string): Expression {
  if (text.length > limits.expressionLength) {
    throw new LanguageError(`must have at most ${limits.expressionLength} characters.`);
  }
  if (text.trim() === "") throw new LanguageError("must not be empty.");
  let tree: jsep.Expression;
  try {
    tree = jsep(text);
  } catch (error) {
    const hint = text.includes("{{") ? " A condition names its values without {{ }}." : "";
    throw new LanguageError(`cannot be read: ${(error as Error).message}.${hint}`);
  }
  return convert(tree, 0);
}

/** It never throws: a missing name, or values that do not go together, make a condition false. */
export function holds(expression: Expression, state: unknown): boolean {
  return isTruthy(evaluate(expression, state));
}

export function pathsInExpression(expression: Expression): Path[] {
  if ("path" in expression) return [expression.path];
  return "operands" in expression ? expression.operands.flatMap(pathsInExpression) : [];
}

function evaluate(expression: Expression, state: unknown): unknown {
  if ("value" in expression) return expression.value;
  if ("path" in expression) return lookUp(state, expression.path) ?? null;
  return expression.operation(...expression.operands.map((operand) => evaluate(operand, state)));
}

function convert(given: jsep.Expression | null, depth: number): Expression {
  if (depth > limits.expressionDepth)
    throw new LanguageError(`is nested deeper than ${limits.expressionDepth} levels.`);
  const node = given as jsep.CoreExpression | null;
  const apply = (name: string, operation: Operation | undefined, operands: (jsep.Expression | null)[]): Expression => {
    if (operation === undefined) throw new LanguageError(`cannot use ${name}.`);
    return { operation, operands: operands.map((operand) => convert(operand, depth + 1)) };
  };
  switch (node?.type) {
    case "Literal":
      return { value: node.value };
    case "Identifier": {
      const constant = CONSTANTS.get(node.name.toLowerCase());
      return constant === undefined ? { path: node.name.split(".") } : { value: constant };
    }
    case "MemberExpression": {
      const object = convert(node.object, depth + 1);
      const key = node.computed ? node.property.value : node.property.name;
      if (!("path" in object) || key === undefined) throw new LanguageError("can have only a text or a number in [ ].");
      return { path: [...object.path, String(key)] };
    }
    case "ArrayExpression":
      return apply("a list", list, node.elements);
    case "SequenceExpression":
      return apply("a list", list, node.expressions);
    case "UnaryExpression":
      return apply(node.operator, UNARY.get(node.operator), [node.argument]);
    case "BinaryExpression": {
      const operator = BINARY.get(node.operator.toLowerCase());
      if (operator?.compares && node.left.operator === "!") {
        throw new LanguageError("needs brackets around what is negated, as in not (a == b).");
      }
      return apply(node.operator, operator?.operation, [node.left, node.right]);
    }
    case "CallExpression": {
      const name = String(node.callee.name ?? "this");
      const operation = FUNCTIONS.get(name);
      if (operation !== undefined && operation.length !== node.arguments.length) {
        throw new LanguageError(`must give ${name} ${operation.length === 1 ? "one value" : "two values"}.`);
      }
      return apply(`${name}(). The functions are ${[...FUNCTIONS.keys()].join(", ")}`, operation, node.arguments);
    }
    default:
      throw new LanguageError("must be one condition, such as verdict == 'ok' and score > 3.");
  }
}

function list(...items: unknown[]): unknown[] {
  return items;
}
