import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { limits } from "../../../workers/platform/limits.ts";
import { count } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { IncomingAgent } from "./incoming-agent.tsx";
import { Refusal, Skips } from "./preview-parts.tsx";
import {
  type Creation,
  importFiles,
  type Outcome,
  type RepositoryPreview,
  useRepositoryPreview,
  type Verdict,
} from "./queries.ts";

const shortPath = (file: string): string => file.replace(".claude/agents/", "");

function whySkipped(verdict: Exclude<Verdict, Creation>): string {
  if (verdict.kind === "skip:parse-error") return verdict.error;
  if (verdict.kind === "skip:already-imported") return "Already imported. Resync the agent on its page to update it.";
  return `An agent or an earlier file has the name ${verdict.existingAgent}.`;
}

function skipsOf({ verdicts, ignoredFiles }: RepositoryPreview): Outcome["skipped"] {
  return [
    ...verdicts.flatMap((each) => (each.kind === "create" ? [] : { file: each.file, message: whySkipped(each) })),
    ...ignoredFiles.map((file) => ({ file, message: "Not an agent file: it does not start with front matter." })),
  ].map(({ file, message }) => ({ name: shortPath(file), message }));
}

type RowProps = { verdict: Creation; isChosen: boolean; onToggle(): void };

function FileRow({ verdict: { file, agent, access, notes }, isChosen, onToggle }: RowProps): ReactNode {
  return (
    <li className="flex flex-col gap-2 p-3">
      <label className="flex w-fit items-center gap-2.5 font-medium text-md max-sm:min-h-11">
        <input type="checkbox" className="size-3.5 shrink-0 accent-primary" checked={isChosen} onChange={onToggle} />
        {agent.name}
      </label>
      {isChosen && (
        <div className="sm:pl-6">
          <IncomingAgent
            texts={{ Description: agent.description, Instructions: agent.system }}
            facts={{ File: shortPath(file), Model: agent.model }}
            access={access}
            notes={notes}
          />
        </div>
      )}
    </li>
  );
}

/** Scans a repository, and imports the agents that stay chosen. */
export function RepositoryWay({ repoId, onDone }: { repoId: string; onDone(outcome: Outcome): void }): ReactNode {
  const preview = useRepositoryPreview(repoId);
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const offered = preview.data?.verdicts.filter((verdict) => verdict.kind === "create") ?? [];
  const chosen = offered.filter(({ file }) => !leftOut.has(file));
  const change = useMutation({ mutationFn: () => importFiles(repoId, chosen), onSuccess: onDone });
  const toggleAll = (): void => setLeftOut(new Set(chosen.length > 0 ? offered.map(({ file }) => file) : []));

  return (
    <>
      <QueryView query={preview}>
        {(shown) => (
          <>
            <div className="flex items-center justify-between gap-3">
              <h3 className="font-semibold text-md">
                {offered.length > 0 ? count(offered.length, "new agent") : "No new agents"} at{" "}
                {shown.commit.slice(0, 7)}
              </h3>
              {offered.length > 1 && (
                <Button variant="ghost" onClick={toggleAll}>
                  {chosen.length > 0 ? "Choose none" : "Choose all"}
                </Button>
              )}
            </div>
            {!shown.isComplete && (
              <Notice tone="warn">
                The repository has more than a scan reads, which is {limits.agentFiles} files. Later ones are missing.
              </Notice>
            )}
            <ul aria-label="Agents to import" className="panel divide-y empty:hidden">
              {offered.map((verdict) => (
                <FileRow
                  key={verdict.file}
                  verdict={verdict}
                  isChosen={!leftOut.has(verdict.file)}
                  onToggle={() => setLeftOut(leftOut.symmetricDifference(new Set([verdict.file])))}
                />
              ))}
            </ul>
            <Skips skips={skipsOf(shown)} />
          </>
        )}
      </QueryView>
      <Refusal change={change} preview={preview} />
      <DialogActions>
        <DialogClose />
        <Button
          variant="primary"
          disabled={chosen.length === 0}
          pending={change.isPending}
          onClick={() => change.mutate()}
        >
          Import {chosen.length > 0 && count(chosen.length, "agent")}
        </Button>
      </DialogActions>
    </>
  );
}
