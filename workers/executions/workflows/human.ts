import type { Field } from "../schemas.ts";
import type { HumanNode } from "./definition.ts";

const REVIEW_ACTIONS = ["approve", "request_changes", "reject"];

/** What the person fills in. Actions become the field `decision`, with `feedback` beside it. */
export function fieldsOf({ fields = [], human = {} }: HumanNode): Field[] {
  const given = [...fields, ...(human.fields ?? [])].map(
    ({ type, ...field }): Field => ({
      ...field,
      type: type === "textarea" ? "text" : (type ?? (field.options ? "select" : "string")),
    }),
  );
  const actions = human.actions ?? (human.kind === "review" && given.length === 0 ? REVIEW_ACTIONS : undefined);
  if (actions === undefined) return given.length > 0 ? given : [{ name: "answer", type: "text", required: true }];

  const options = actions.map((action) => (typeof action === "string" ? action : action.id));
  const unlessGiven = (field: Field): Field[] => (given.some(({ name }) => name === field.name) ? [] : [field]);
  return [
    ...unlessGiven({ name: "decision", label: "Decision", type: "select", options, required: true }),
    ...given,
    ...unlessGiven({ name: "feedback", label: "Feedback", type: "text" }),
  ];
}
