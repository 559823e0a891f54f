import { type ReactNode, useState } from "react";
import { count } from "../../lib/format.ts";
import { RepositoryChooser } from "../../repositories/repository-chooser.tsx";
import { Dialog, DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { AgentLink } from "../agent-link.tsx";
import { useAgentsSearch } from "../search.ts";
import { BundleWay } from "./bundle-way.tsx";
import { Skips, StepHeading } from "./preview-parts.tsx";
import type { Outcome } from "./queries.ts";
import { RepositoryWay } from "./repository-way.tsx";

const WAYS = [
  { id: "bundle", label: "Bundle file" },
  { id: "repository", label: "Repository" },
] as const;

const WHERE = "Patchbay reads the Markdown files under .claude/agents/ at the head of the branch.";

function Imported({ outcome: { created, createdTeams = [], skipped } }: { outcome: Outcome }): ReactNode {
  return (
    <>
      <StepHeading>
        Imported {count(created.length, "agent")}
        {createdTeams.length > 0 && ` and ${count(createdTeams.length, "team")}`}
      </StepHeading>
      <ul aria-label="Imported agents" className="panel divide-y empty:hidden">
        {created.map((label) => (
          <li key={label} className="px-3 py-2">
            <AgentLink name={label.replace(" (restored)", "")}>{label}</AgentLink>
          </li>
        ))}
      </ul>
      <Skips skips={skipped} />
      <DialogActions>
        <DialogClose>Done</DialogClose>
      </DialogActions>
    </>
  );
}

function Steps(): ReactNode {
  const [{ way, choice }, go] = useAgentsSearch();
  const [outcome, onDone] = useState<Outcome>();
  if (outcome) return <Imported outcome={outcome} />;
  return (
    <Tabs label="Import from" tabs={WAYS} value={way === "repository" ? way : "bundle"} onChange={(way) => go({ way })}>
      {way === "repository" ? (
        <RepositoryChooser choice={choice} onChoice={(choice) => go({ choice })} hint={WHERE}>
          {({ id }) => <RepositoryWay key={id} repoId={id} onDone={onDone} />}
        </RepositoryChooser>
      ) : (
        <BundleWay onDone={onDone} />
      )}
    </Tabs>
  );
}

/** For Teams & Agents, whose address says whether it is open. */
export function ImportDialog(): ReactNode {
  const [{ dialog }, go] = useAgentsSearch();
  if (dialog !== "import") return null;
  return (
    <Dialog
      wide
      open
      onClose={() => go({ dialog: undefined, way: undefined, choice: undefined })}
      title="Import agents"
      description="You see each agent's instructions and access first. It gets no more than that."
    >
      <Steps />
    </Dialog>
  );
}
