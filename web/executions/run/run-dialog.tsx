import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { PlaceChoice } from "../../../workers/executions/schemas.ts";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { agentApi, useAgents } from "../../agents/queries.ts";
import { unwrap } from "../../api/client.ts";
import { fieldError } from "../../api/errors.ts";
import { timeFormats } from "../../lib/format.ts";
import { NoProvider, useLacksProvider } from "../../providers/no-provider.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { DialogForm } from "../../ui/dialog-form.tsx";
import { SelectField, TextAreaField } from "../../ui/field.tsx";
import { PlaceFields } from "../../workspaces/place-fields.tsx";
import { type Execution, hasEnded, refreshExecutions, useExecutions } from "../queries.ts";
import { type LimitDraft, LimitFields, limitsOf } from "./limit-fields.tsx";

const OFFERED_SESSIONS = 20;

type SessionProps = { agent: string; value: string; onValue(id: string): void; error: string | undefined };

function SessionField({ agent, ...wiring }: SessionProps): ReactNode {
  const ended = useExecutions({ agent, scope: "own", limit: OFFERED_SESSIONS }).data?.filter(hasEnded) ?? [];
  if (ended.length === 0) return null;
  return (
    <SelectField label="Previous session" note="Optional" {...wiring}>
      <option value="">None: start afresh</option>
      {ended.map(({ id, title, startedAt }) => (
        <option key={id} value={id}>
          {timeFormats.dayAndMinute.format(new Date(startedAt))} · {title?.slice(0, 60)}
        </option>
      ))}
    </SelectField>
  );
}

function submitOnCommandEnter({ key, metaKey, ctrlKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): void {
  if (key === "Enter" && (metaKey || ctrlKey)) currentTarget.form?.requestSubmit();
}

type Props = {
  /** Without one that exists, the dialog asks which. */
  agentName?: string | null;
  /** An ended execution, whose conversation goes on in the same place. */
  previous?: Execution;
  onClose(): void;
};

export function RunDialog({ agentName, previous, onClose }: Props): ReactNode {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const agents = useAgents().data;
  const given = agents?.find(({ name }) => name === agentName);
  const [chosen, setChosen] = useState("");
  const [prompt, setPrompt] = useState("");
  const [session, setSession] = useState(previous?.id ?? "");
  const [limits, setLimits] = useState<LimitDraft>({});
  const [place, setPlace] = useState<PlaceChoice>({
    repo_path: previous?.place?.repositoryId,
    workspace_id: previous?.place?.workspaceId,
  });
  const name = agents && !given ? chosen : (agentName ?? "");
  const provider = agents?.find((agent) => agent.name === name)?.provider;
  const lacksProvider = useLacksProvider(provider);

  const start = useMutation({
    async mutationFn(): Promise<void> {
      const json = { ...place, prompt, session_id: session || undefined, limits: limitsOf(limits) };
      const { execution_id: executionId } = await unwrap(agentApi.run.$post({ param: { name }, json }));
      void refreshExecutions();
      // In place of the open dialog, so that going back does not open it again.
      await navigate({
        to: "/o/$organizationId/executions/$executionId",
        replace: true,
        params: { ...params, executionId },
      });
    },
  });

  function choose(other: string): void {
    setChosen(other);
    setSession(previous?.id ?? "");
  }

  return (
    <Dialog
      open
      wide
      onClose={onClose}
      title={`${previous ? "Continue with" : "Run"} ${given?.displayName ?? "an agent"}`}
      description={
        previous
          ? "A new execution starts, which knows this one's conversation."
          : "It works as you, with your logins and approvals, and within its own tools."
      }
    >
      <DialogForm
        action="Run"
        disabled={lacksProvider}
        change={start}
        onSubmit={start.mutate}
        fields={previous ? ["prompt", "limits"] : ["prompt", "limits", "session_id"]}
      >
        <NoProvider name={provider} />
        {agents && !given && (
          <SelectField label="Agent" required value={chosen} onValue={choose}>
            <option value="">Choose…</option>
            {agents.map((agent) => (
              <option key={agent.id} value={agent.name}>
                {agent.displayName}
              </option>
            ))}
          </SelectField>
        )}
        <TextAreaField
          label="Prompt"
          required
          autoFocus={Boolean(agentName)}
          spellCheck
          autoCapitalize="sentences"
          placeholder="What should it do?"
          className="min-h-28!"
          value={prompt}
          onValue={setPrompt}
          onKeyDown={submitOnCommandEnter}
          error={fieldError(start.error, "prompt")}
        />
        <PlaceFields value={place} onChange={setPlace} />
        {name && !previous && (
          <SessionField
            agent={name}
            value={session}
            onValue={setSession}
            error={fieldError(start.error, "session_id")}
          />
        )}
        <LimitFields value={limits} onChange={setLimits} error={start.error} />
      </DialogForm>
    </Dialog>
  );
}
