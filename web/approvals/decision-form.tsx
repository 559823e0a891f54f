import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import type { Approval, useDecide, Verdict } from "./queries.ts";

type Props = { approval: Approval; decide: ReturnType<typeof useDecide> };

export function DecisionForm({ approval: { mayAlwaysAllow }, decide }: Props): ReactNode {
  const [reason, setReason] = useState("");
  const progress = (answer: Verdict["answer"]): { pending: boolean; disabled: boolean } => ({
    pending: decide.isPending && decide.variables.answer === answer,
    disabled: decide.isPending,
  });
  return (
    <section aria-label="Your decision" className="flex flex-col gap-4 rounded-lg border bg-sunken p-4">
      <FormError error={decide.error} fields={["reason"]} />
      <div className="flex gap-2 max-sm:flex-col">
        <Button
          variant="primary"
          icon={Check}
          {...progress("approve")}
          onClick={() => decide.mutate({ answer: "approve" })}
        >
          Approve
        </Button>
        {mayAlwaysAllow && (
          <Button {...progress("always")} onClick={() => decide.mutate({ answer: "always" })}>
            Approve and always allow
          </Button>
        )}
      </div>
      <p className="-mt-2 text-muted text-xs/4.5">
        Approving lets this call run once, with exactly these arguments.
        {mayAlwaysAllow &&
          " Always allowing also covers your later calls of this tool, with any arguments, from all your clients and agents."}
      </p>
      <Form className="border-t pt-4" onSubmit={() => decide.mutate({ answer: "deny", reason })}>
        <div className="grid grid-cols-1 items-end gap-2 sm:grid-cols-[minmax(0,1fr)_auto]">
          <TextField
            label="Reason for denying"
            note="Optional"
            placeholder="The model reads this"
            spellCheck
            autoCapitalize="sentences"
            value={reason}
            onValue={setReason}
            error={fieldError(decide.error, "reason")}
          />
          <Button type="submit" className="text-bad sm:px-5" {...progress("deny")}>
            Deny
          </Button>
        </div>
      </Form>
    </section>
  );
}
