import { PackageOpen } from "lucide-react";
import type { ReactNode } from "react";
import { hasStatus } from "../api/errors.ts";
import { shortCommit } from "../servers/labels.ts";
import { useReinstall } from "../servers/mutations.ts";
import type { Server } from "../servers/queries.ts";
import { ServerLink } from "../servers/server-link.tsx";
import { Button, buttonClass } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { toast, toastError } from "../ui/toast.tsx";

export function ReinstallButton({
  server,
  label = "Reinstall dependencies",
}: {
  server: Server;
  label?: string;
}): ReactNode {
  const reinstall = useReinstall(server.id);
  function start(): void {
    reinstall.mutate(undefined, {
      onSuccess: ({ state, commit }) => state === "done" && toast(`Reinstalled at commit ${shortCommit(commit)}`),
      // The record has the reason for a 409, and `ReinstallFailure` shows it.
      onError: (error) => hasStatus(error, 409) || toastError(error),
    });
  }
  return (
    <Button
      icon={PackageOpen}
      title="Moves to the head of the branch, with a fresh install"
      pending={reinstall.isPending || server.reinstall?.state === "running"}
      onClick={start}
    >
      {label}
    </Button>
  );
}

/** Shows nothing unless the latest reinstall failed. */
export function ReinstallFailure({ server }: { server: Server }): ReactNode {
  const { reinstall, source } = server;
  if (reinstall?.state !== "failed" || source?.kind !== "repo" || !server.canManage) return null;
  return (
    <Notice
      tone="warn"
      title={`The reinstall at commit ${shortCommit(reinstall.commit)} failed`}
      action={
        <ServerLink id={server.id} tab="process" className={buttonClass()}>
          View log
        </ServerLink>
      }
    >
      <p className="whitespace-pre-wrap">{reinstall.error}</p>
      <p className="mt-1 text-muted">
        It was tried <RelativeTime value={reinstall.startedAt} />. The previous install, at commit{" "}
        {shortCommit(source.commit)}, stays in use.
      </p>
    </Notice>
  );
}
