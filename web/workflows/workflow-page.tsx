import { useMutation } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { Play, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { unwrap } from "../api/client.ts";
import { hasStatus } from "../api/errors.ts";
import { RecentExecutions } from "../executions/list/recent-executions.tsx";
import { useSearchState } from "../lib/use-search-state.ts";
import { BackLink, RecordNotFound } from "../shell/back-link.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Fact } from "../ui/facts.tsx";
import { FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { toast } from "../ui/toast.tsx";
import { Editor } from "./editor.tsx";
import { LeaveGuard } from "./leave-guard.tsx";
import { noteSaved, refreshWorkflows, useWorkflow, type Workflow, workflowApi } from "./queries.ts";
import { RunWorkflowDialog } from "./run-dialog.tsx";

const from = "/o/$organizationId/workflows/$workflowName";

const tabs = [
  { id: "definition", label: "Definition" },
  { id: "executions", label: "Executions" },
] as const;

/** The edited text, and the version that the edit began from. */
type Draft = { yaml: string; expectedVersion: number };

function Loaded({ workflow }: { workflow: Workflow }): ReactNode {
  const { id, name, version, ownerName, canManage } = workflow;
  const [{ tab, dialog }, go] = useSearchState(from);
  const navigate = useNavigate({ from });
  const close = (): void => go({ dialog: undefined });
  const [draft, setDraft] = useState<Draft>();

  const save = useMutation({
    async mutationFn(json: Draft): Promise<void> {
      const saved = await unwrap(workflowApi.$put({ param: { id }, json }));
      noteSaved(saved);
      // What was typed during the request stays.
      setDraft((now) => (now && now.yaml !== json.yaml ? { ...now, expectedVersion: saved.version } : undefined));
      toast(`Saved ${saved.name}`);
      if (saved.name === name) return;
      await navigate({ params: (old) => ({ ...old, workflowName: saved.name }), replace: true, ignoreBlocker: true });
    },
  });

  function edit(yaml: string): void {
    setDraft(yaml === workflow.yaml ? undefined : { yaml, expectedVersion: draft?.expectedVersion ?? version });
    if (save.isError) save.reset();
  }

  async function remove(): Promise<void> {
    await unwrap(workflowApi.$delete({ param: { id } }));
    toast(`Deleted ${name}`);
    await refreshWorkflows();
    await navigate({ to: "/o/$organizationId/workflows", replace: true, ignoreBlocker: true });
  }

  const actions = draft ? (
    <>
      <Button onClick={() => edit(workflow.yaml)}>Discard changes</Button>
      <Button variant="primary" pending={save.isPending} onClick={() => save.mutate(draft)}>
        Save
      </Button>
    </>
  ) : (
    <>
      {canManage && (
        <Button icon={Trash} onClick={() => go({ dialog: "delete" })}>
          Delete
        </Button>
      )}
      <Button variant="primary" icon={Play} onClick={() => go({ dialog: "run" })}>
        Run
      </Button>
    </>
  );
  return (
    <Page
      title={name}
      description={`Version ${version}, owned by ${ownerName}`}
      back={<BackLink to="/o/$organizationId/workflows" />}
      actions={actions}
    >
      <FormError error={save.error} />
      <Tabs
        label="Workflow"
        tabs={tabs}
        value={tab === "executions" ? tab : "definition"}
        onChange={(tab) => go({ tab })}
      >
        {tab === "executions" ? (
          <RecentExecutions workflow={name} onRun={() => go({ dialog: "run" })} />
        ) : (
          <>
            {!canManage && <Notice>You can run this workflow. Only its owner and admins can change it.</Notice>}
            <Editor text={draft?.yaml ?? workflow.yaml} onText={edit} readOnly={!canManage} />
          </>
        )}
      </Tabs>
      {draft && <LeaveGuard />}
      {dialog === "run" && <RunWorkflowDialog workflow={workflow} onClose={close} />}
      <ConfirmDialog
        open={dialog === "delete"}
        onClose={close}
        title={`Delete ${name}?`}
        action="Delete"
        facts={<Fact label="Owner">{ownerName}</Fact>}
        onConfirm={remove}
      >
        Nobody can run it any more. Its executions stay, and those that are under way go on.
      </ConfirmDialog>
    </Page>
  );
}

export function WorkflowPage(): ReactNode {
  const { workflowName } = useParams({ from });
  const query = useWorkflow(workflowName);
  if (query.data) return <Loaded workflow={query.data} />;
  return (
    <Page title={workflowName} back={<BackLink to="/o/$organizationId/workflows" />}>
      {hasStatus(query.error, 404) ? (
        <RecordNotFound title="No such workflow" list="/o/$organizationId/workflows">
          It may have been renamed or deleted.
        </RecordNotFound>
      ) : (
        <QueryView query={query}>{() => null}</QueryView>
      )}
    </Page>
  );
}
