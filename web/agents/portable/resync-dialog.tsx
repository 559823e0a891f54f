import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { diffLines } from "../../servers/changes/diff.ts";
import { Difference } from "../../servers/changes/diff-view.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog, DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { toast } from "../../ui/toast.tsx";
import type { Agent } from "../queries.ts";
import { accessLines } from "./access.ts";
import { Notes } from "./incoming-agent.tsx";
import { Refusal } from "./preview-parts.tsx";
import { type ResyncPreview, resync, useResyncPreview } from "./queries.ts";

type Props = { agent: Agent; onClose(): void };

const linesIn = (text: string): string[] => (text === "" ? [] : text.split("\n"));

const PARTS: Record<string, (side: ResyncPreview["before"]) => string[]> = {
  "Tool access": accessLines,
  Model: ({ provider, model, reasoningEffort }) => [
    `${provider} · ${model} · reasoning ${reasoningEffort ?? "default"}`,
  ],
  Description: ({ description }) => linesIn(description),
  Instructions: ({ system }) => linesIn(system),
};

function Differences({ preview: { before, after, notes } }: { preview: ResyncPreview }): ReactNode {
  const parts = useMemo(
    () =>
      Object.entries(PARTS)
        .filter(([, linesOf]) => linesOf(before).join("\n") !== linesOf(after).join("\n"))
        .map(([title, linesOf]) => ({ title, rows: diffLines(linesOf(before), linesOf(after)) })),
    [before, after],
  );
  return (
    <>
      {parts.length === 0 && <Notice tone="good">The agent matches its file.</Notice>}
      {parts.map(({ title, rows }) => (
        <section key={title} aria-label={title} className="flex flex-col gap-1.5">
          <h3 className="font-medium">{title}</h3>
          <Difference rows={rows} />
        </section>
      ))}
      <Notes notes={notes} />
    </>
  );
}

function Review({ agent, onClose }: Props): ReactNode {
  const preview = useResyncPreview(agent.name);
  const change = useMutation({
    mutationFn: resync,
    onSuccess() {
      toast(`Resynced ${agent.displayName}`);
      onClose();
    },
  });
  const { data } = preview;
  const differs = data !== undefined && (data.changed.length > 0 || data.sha !== agent.sourceSha);
  return (
    <>
      <QueryView query={preview}>{(shown) => <Differences preview={shown} />}</QueryView>
      <Refusal change={change} preview={preview} />
      <DialogActions>
        <DialogClose />
        <Button
          variant="primary"
          disabled={!differs}
          pending={change.isPending}
          onClick={() => data && change.mutate(data)}
        >
          Resync
        </Button>
      </DialogActions>
    </>
  );
}

export function ResyncDialog(props: Props): ReactNode {
  const { displayName, sourceFile } = props.agent;
  return (
    <Dialog
      wide
      open
      onClose={props.onClose}
      title={`Resync ${displayName}`}
      description={`What ${sourceFile} would change. Tools that you disabled stay so.`}
    >
      <Review {...props} />
    </Dialog>
  );
}
