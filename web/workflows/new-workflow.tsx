import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { api, unwrap } from "../api/client.ts";
import { BackLink } from "../shell/back-link.tsx";
import { Button } from "../ui/button.tsx";
import { FormError } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { toast } from "../ui/toast.tsx";
import { Editor } from "./editor.tsx";
import { LeaveGuard } from "./leave-guard.tsx";
import { noteSaved } from "./queries.ts";

export function NewWorkflow({ initial }: { initial: string }): ReactNode {
  const [yaml, setYaml] = useState(initial);
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const create = useMutation({
    async mutationFn(): Promise<void> {
      const workflow = await unwrap(api.workflows.$post({ json: { yaml } }));
      noteSaved(workflow);
      toast(`Created ${workflow.name}`);
      const to = "/o/$organizationId/workflows/$workflowName";
      await navigate({ to, params: { ...params, workflowName: workflow.name }, replace: true, ignoreBlocker: true });
    },
  });

  function edit(text: string): void {
    setYaml(text);
    create.reset();
  }

  return (
    <Page
      title="New workflow"
      description="Write it as YAML or JSON. It is checked and drawn as you type."
      back={<BackLink to="/o/$organizationId/workflows" />}
      actions={
        <Button variant="primary" pending={create.isPending} onClick={() => create.mutate()}>
          Create
        </Button>
      }
    >
      <FormError error={create.error} />
      <Editor text={yaml} onText={edit} />
      {yaml !== initial && <LeaveGuard />}
    </Page>
  );
}
