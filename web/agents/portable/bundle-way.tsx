import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { FileDrop } from "../../ui/file-drop.tsx";
import { FormError } from "../../ui/form.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { Rows } from "../../ui/rows.tsx";
import { type BundleFile, readBundle } from "./bundle-file.ts";
import { IncomingAgent, Notes } from "./incoming-agent.tsx";
import { Refusal, Skips, StepHeading } from "./preview-parts.tsx";
import { type BundleOutcome, importBundle, type Outcome, useBundlePreview } from "./queries.ts";

type Done = { onDone(outcome: Outcome): void };

function AgentRow({ agent }: { agent: BundleOutcome["agents"][number] }): ReactNode {
  const { provider, model, reasoningEffort, planMode } = agent;
  const runtime = [provider, model, reasoningEffort && `reasoning ${reasoningEffort}`, planMode && "plan mode"];
  return (
    <li className="flex flex-col gap-2 p-3">
      <p className="font-medium text-md">{agent.name}</p>
      <IncomingAgent
        texts={{ Description: agent.description, Instructions: agent.system, Personality: agent.personality }}
        facts={{
          Team: `${agent.teamName}, as ${agent.teamRole === "lead" ? "its lead" : "a member"}`,
          Model: runtime.filter(Boolean).join(" · "),
          "May spawn": agent.spawnTargets.join(", "),
        }}
        access={agent}
        notes={agent.notes}
      />
    </li>
  );
}

function Contents({ preview: { agents, teams, skipped, skippedTeams } }: { preview: BundleOutcome }): ReactNode {
  return (
    <>
      {agents.length > 0 && (
        <Rows label="Agents to import" items={agents}>
          {(agent) => <AgentRow key={agent.name} agent={agent} />}
        </Rows>
      )}
      <ul aria-label="Teams to import" className="panel divide-y empty:hidden">
        {teams.map(({ name, displayName, leadAgentName, mission, notes }) => (
          <li key={name} className="flex flex-col gap-1 px-3 py-2.5">
            <p className="flex flex-wrap items-center gap-2 font-medium">
              {displayName} <Badge>New team</Badge>
            </p>
            <p className="text-muted text-xs/5">
              Led by {leadAgentName}. {mission}
            </p>
            <Notes notes={notes} />
          </li>
        ))}
      </ul>
      <Skips skips={[...skipped, ...skippedTeams.map((skip) => ({ ...skip, name: `team ${skip.name}` }))]} />
    </>
  );
}

function Preview({ file, onBack, onDone }: Done & { file: BundleFile; onBack(): void }): ReactNode {
  const preview = useBundlePreview(file.id, file.bundle);
  const change = useMutation({ mutationFn: (token: string) => importBundle(file.bundle, token), onSuccess: onDone });
  const { data } = preview;
  const amount = data?.agents.length ?? 0;
  return (
    <>
      <StepHeading>{data ? `${count(amount, "new agent")} in ${file.name}` : file.name}</StepHeading>
      <QueryView query={preview}>{(shown) => <Contents preview={shown} />}</QueryView>
      <Refusal change={change} preview={preview} />
      <DialogActions>
        <Button onClick={onBack}>Back</Button>
        <Button
          variant="primary"
          disabled={amount === 0}
          pending={change.isPending}
          onClick={() => data && change.mutate(data.previewToken)}
        >
          Import {amount > 0 && count(amount, "agent")}
        </Button>
      </DialogActions>
    </>
  );
}

export function BundleWay({ onDone }: Done): ReactNode {
  const read = useMutation({ mutationFn: readBundle });
  if (read.data) return <Preview file={read.data} onBack={read.reset} onDone={onDone} />;
  return (
    <>
      <FileDrop
        hint="Or drop one that Patchbay or Allen exported."
        accept=".json,application/json"
        pending={read.isPending}
        onFile={read.mutate}
      />
      <FormError error={read.error} />
      <DialogActions>
        <DialogClose />
      </DialogActions>
    </>
  );
}
