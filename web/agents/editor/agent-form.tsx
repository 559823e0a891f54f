import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type Ref, useId, useImperativeHandle, useState } from "react";
import { useDefaultModel } from "../../providers/queries.ts";
import { useToolGroups } from "../../servers/queries.ts";
import { Button } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Form, FormError } from "../../ui/form.tsx";
import { PickList } from "../../ui/pick-list.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useDraftAccess } from "../agent/access-queries.ts";
import { AccessSummary } from "../agent/access-summary.tsx";
import { type Agent, refreshAgents, useAgents } from "../queries.ts";
import { blankDraft, changesOf, createAgent, type Draft, type DraftProps, saveAgent } from "./draft.ts";
import { IdentityFields } from "./identity-fields.tsx";
import { McpAccess } from "./mcp-access.tsx";
import { RuntimeFields } from "./runtime-fields.tsx";
import { SystemTools } from "./system-tools.tsx";

/** These show their own errors. */
const FIELDS = [
  "name",
  "displayName",
  "teamName",
  "description",
  "system",
  "provider",
  "model",
  "reasoningEffort",
  "planMode",
];

function Part({
  title,
  description,
  children,
}: {
  title: string;
  description: string;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex flex-col gap-3 border-t pt-4">
      <div>
        <h3 id={id} className="font-semibold text-md">
          {title}
        </h3>
        <p className="text-muted">{description}</p>
      </div>
      {children}
    </section>
  );
}

function SpawnTargets({ draft, onEdit }: DraftProps): ReactNode {
  const others = (useAgents().data ?? []).filter(({ name }) => name !== draft.name);
  return (
    <Disclosure title={`Agents that it may spawn: ${draft.spawnTargets.length || "none"}`}>
      <PickList
        label="Spawn targets"
        find="Find an agent"
        options={others.map(({ name, displayName }) => ({ id: name, label: displayName, description: name }))}
        value={draft.spawnTargets}
        onValue={(spawnTargets) => onEdit({ spawnTargets })}
      />
    </Disclosure>
  );
}

function Summary({ draft }: { draft: Draft }): ReactNode {
  const query = useDraftAccess(draft);
  return (
    <section
      aria-label="What it can change"
      aria-busy={query.isFetching}
      className="flex min-w-0 flex-col gap-2 lg:sticky lg:top-0 lg:self-start"
    >
      <h3 className="font-semibold text-md">What it can change</h3>
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className="rounded-lg lg:max-h-[calc(88vh-7rem)] lg:overflow-y-auto"
      >
        <QueryView query={query}>{(access) => <AccessSummary access={access} systemTools={draft.tools} />}</QueryView>
      </div>
    </section>
  );
}

type Props = { agent?: Agent; teamName?: string; editedRef: Ref<boolean>; onSaved(agent: Agent): void };

export function AgentForm({ agent, teamName = "", editedRef, onSaved }: Props): ReactNode {
  const [opened] = useState(agent);
  const blank = blankDraft(teamName, useDefaultModel());
  const saved: Draft = opened ?? blank;
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const draft = { ...saved, ...edits };
  const groups = useToolGroups();
  const save = useMutation({
    mutationFn: () => (agent ? saveAgent(saved, draft) : createAgent(draft)).finally(refreshAgents),
    onSuccess: onSaved,
  });
  const isEdited = Object.keys(changesOf(saved, draft)).length > 0;
  useImperativeHandle(editedRef, () => isEdited, [isEdited]);

  function onEdit(change: Partial<Draft>): void {
    setEdits((old) => ({ ...old, ...change }));
    if (save.error) save.reset();
  }
  const fields = { draft, error: save.error, onEdit };

  return (
    <Form onSubmit={save.mutate}>
      <div className="grid grid-cols-1 gap-6 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="flex flex-col gap-4 **:scroll-mb-24">
          <IdentityFields {...fields} agent={agent} />
          <Part title="MCP Access" description="A server is off until you check it. Patchbay's own tools start on.">
            <QueryView query={groups}>
              {(all) => <McpAccess groups={all} rules={draft} saved={saved} onRules={onEdit} />}
            </QueryView>
          </Part>
          <Part title="Runtime" description="What it runs on in Patchbay. A connected client brings its own model.">
            <RuntimeFields {...fields} />
            <SpawnTargets {...fields} />
          </Part>
          <Part
            title="System Tools"
            description="What a run may do in a repository, or on the web. Changes need a workspace. Only admins give these."
          >
            <SystemTools {...fields} saved={saved.tools} />
          </Part>
        </div>
        <Summary draft={draft} />
      </div>
      <div className="sticky bottom-2 sm:bottom-[calc(1.25rem-6vh)]">
        <DialogActions>
          <div className="min-w-0 flex-1 basis-80 empty:hidden">
            <FormError error={save.error} fields={FIELDS} />
          </div>
          <div className="flex items-center gap-2">
            <DialogClose />
            <Button type="submit" variant="primary" disabled={agent && !isEdited} pending={save.isPending}>
              {agent ? "Save" : "Create agent"}
            </Button>
          </div>
        </DialogActions>
      </div>
    </Form>
  );
}
