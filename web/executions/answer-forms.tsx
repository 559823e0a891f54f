import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Field, Question } from "../../workers/executions/schemas.ts";
import { fieldError } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { TextAreaField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { type Draft, draftOf, FieldInputs, valuesOf } from "./field-inputs.tsx";
import { answerExecution } from "./queries.ts";

function useAnswer({ executionId, node }: Question): UseMutationResult<void, Error, Record<string, unknown>> {
  return useMutation({ mutationFn: (data) => answerExecution(executionId, { node, data }) });
}

function labelled(fields: Field[]): Field[] {
  return fields.map((field) => (field.name === "answer" ? { label: "Your answer", ...field } : field));
}

export function QuestionForm({ wait }: { wait: Question }): ReactNode {
  const { fields } = wait;
  const [draft, setDraft] = useState<Draft>(() => draftOf(fields));
  const answer = useAnswer(wait);
  return (
    <Form change={answer} onSubmit={() => answer.mutate(valuesOf(fields, draft))}>
      <FormError error={answer.error} fields={fields.map(({ name }) => `data.${name}`)} />
      <FieldInputs
        fields={labelled(fields)}
        value={draft}
        onChange={setDraft}
        errorOf={(name) => fieldError(answer.error, `data.${name}`)}
      />
      <Button type="submit" variant="primary" className="sm:self-start" pending={answer.isPending}>
        {fields.length > 0 ? "Send answer" : "Go on"}
      </Button>
    </Form>
  );
}

export function PlanForm({ wait }: { wait: Question }): ReactNode {
  const [feedback, setFeedback] = useState("");
  const answer = useAnswer(wait);
  const deciding = (decision: string): { pending: boolean; disabled: boolean; onClick(): void } => ({
    pending: answer.isPending && answer.variables.decision === decision,
    disabled: answer.isPending || (decision === "revise" && feedback.trim() === ""),
    onClick: () => answer.mutate({ decision, feedback }),
  });
  return (
    <div className="flex flex-col gap-4 border-t pt-4">
      <FormError error={answer.error} />
      <TextAreaField
        label="Feedback"
        note="Needed for a revision"
        placeholder="The model reads this"
        spellCheck
        autoCapitalize="sentences"
        value={feedback}
        onValue={setFeedback}
      />
      <div className="flex gap-2 max-sm:flex-col">
        <Button variant="primary" icon={Check} {...deciding("accept")}>
          Accept plan
        </Button>
        <Button {...deciding("revise")}>Revise</Button>
        <Button className="text-bad sm:ml-auto" {...deciding("reject")}>
          Reject
        </Button>
      </div>
    </div>
  );
}
