import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useMemo, useState } from "react";
import type { PlaceChoice } from "../../workers/executions/schemas.ts";
import { useOrganizationParams } from "../accounts/queries.ts";
import { api, unwrap } from "../api/client.ts";
import { refreshExecutions } from "../executions/queries.ts";
import { type LimitDraft, LimitFields, limitsOf } from "../executions/run/limit-fields.tsx";
import type { JsonObject } from "../lib/json.ts";
import { NoProvider } from "../providers/no-provider.tsx";
import { ArgumentField } from "../tools/argument-fields.tsx";
import { useArguments } from "../tools/use-arguments.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { PlaceFields } from "../workspaces/place-fields.tsx";
import type { WorkflowSummary } from "./queries.ts";

/** The inputs as a tool would declare them, so that the tool runner's form can ask for them. */
function schemaOf(input: WorkflowSummary["input"]): JsonObject {
  const fields = Object.entries(input);
  const properties = fields.map(([name, { type = "string", ...rest }]) => {
    return [name, { ...rest, type: type === "text" ? "string" : type }];
  });
  const required = fields.filter(([, field]) => field.required && field.default === undefined).map(([name]) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

export function RunWorkflowDialog({ workflow, onClose }: { workflow: WorkflowSummary; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const editor = useArguments(useMemo(() => schemaOf(workflow.input), [workflow.input]));
  const [limits, setLimits] = useState<LimitDraft>({});
  const [place, setPlace] = useState<PlaceChoice>({});
  const start = useMutation({
    async mutationFn(input: JsonObject): Promise<void> {
      const json = { ...place, workflowId: workflow.id, input, limits: limitsOf(limits) };
      const { id: executionId } = await unwrap(api.executions.$post({ json }));
      void refreshExecutions();
      await navigate({
        to: "/o/$organizationId/executions/$executionId",
        params: { ...params, executionId },
        replace: true,
      });
    },
  });

  function submit(): void {
    const input = editor.read();
    if (input) start.mutate(input);
  }

  return (
    <Dialog
      open
      wide
      onClose={onClose}
      title={`Run ${workflow.name}`}
      description="Its agents work as you, with your logins and approvals."
    >
      <DialogForm action="Run" change={start} fields={["limits"]} onSubmit={submit}>
        <NoProvider />
        {editor.parameters.map((parameter) => (
          <ArgumentField
            key={parameter.name}
            parameter={parameter}
            editor={editor}
            label={workflow.input[parameter.name]?.label || parameter.name}
          />
        ))}
        <PlaceFields value={place} onChange={setPlace} />
        <LimitFields value={limits} onChange={setLimits} error={start.error} />
      </DialogForm>
    </Dialog>
  );
}
