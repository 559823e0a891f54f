import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { LoginPanel } from "../../connections/login-row.tsx";
import { count } from "../../lib/format.ts";
import { Progress } from "../../runner/progress.tsx";
import { Button, buttonClass, Spinner } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { FormError } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { WritesOffer } from "../approval/writes-offer.tsx";
import { StoredLookalikes } from "../credentials/lookalike-warnings.tsx";
import { MissingCredentials } from "../credentials/missing-credentials.tsx";
import { showsFailure } from "../failures.ts";
import { identity, transportLabels } from "../labels.ts";
import { deleteServer } from "../mutations.ts";
import { isUnderWay, lacksLogin, type Server, useCatalog, useServer } from "../queries.ts";
import { RunToolLink } from "../run-tool-link.tsx";
import { ServerFailure } from "../server-failure.tsx";
import { ServerLink } from "../server-link.tsx";
import { AgentsOffer } from "./agents-offer.tsx";

const previewed = 8;

function Connected({ server }: { server: Server }): ReactNode {
  const tools = useCatalog(server).data?.tools ?? [];
  return (
    <>
      <Notice tone="good" title={`Connected, with ${count(server.toolCount, "tool")}`}>
        {identity(server) ?? server.name} answered over {transportLabels[server.type]}.
      </Notice>
      <ul aria-label="Tools" className="flex flex-wrap gap-1.5 text-muted text-xs/5 empty:hidden">
        {tools.slice(0, previewed).map(({ name }) => (
          <li key={name} className="max-w-full truncate rounded border px-1.5 font-mono">
            {name}
          </li>
        ))}
        {tools.length > previewed && <li className="px-1 py-px">and {tools.length - previewed} more</li>}
      </ul>
      <WritesOffer server={server} />
    </>
  );
}

export function AddServerResult({ created, onClose }: { created: Server; onClose(): void }): ReactNode {
  const server = useServer(created.id).data ?? created;
  const remove = useMutation({ mutationFn: () => deleteServer(server.id), onSuccess: onClose });
  const runnable = server.status === "connected" && Boolean(server.toolCount);

  // The button that had the focus has gone, so the next step takes it.
  const outcome = useRef<HTMLDivElement>(null);
  const runLink = useRef<HTMLAnchorElement>(null);
  useEffect(() => (runnable ? runLink : outcome).current?.focus(), [runnable]);

  return (
    <>
      <div ref={outcome} tabIndex={-1} className="flex flex-col gap-3 outline-none">
        {server.status === "connected" && <Connected server={server} />}
        <MissingCredentials server={server} />
        {showsFailure(server) && <ServerFailure server={server} />}
        {server.type === "stdio" && <Progress server={server} />}
        {lacksLogin(server) && (
          <>
            <Notice tone="good" title="Added">
              Its tools appear once you have logged in. Each member does that for themselves.
            </Notice>
            <LoginPanel server={server} />
          </>
        )}
        {server.login?.state === "signed_in" && server.login.problem && <LoginPanel server={server} />}
        {server.type !== "stdio" && isUnderWay(server) && (
          <p role="status" className="flex items-center gap-2.5 rounded-lg border p-3">
            <Spinner />
            The server is slow to answer. The test goes on, even if you close this.
          </p>
        )}
        <StoredLookalikes server={server} />
        <FormError error={remove.error} />
      </div>
      {server.status !== "failed" && <AgentsOffer serverNames={[server.name]} />}
      <DialogActions>
        {server.status === "failed" ? (
          <>
            <Button variant="ghost" pending={remove.isPending} onClick={() => remove.mutate()}>
              Discard server
            </Button>
            <DialogClose>Keep and fix later</DialogClose>
          </>
        ) : (
          <ServerLink id={server.id} className={buttonClass()}>
            View server
          </ServerLink>
        )}
        {runnable && <RunToolLink ref={runLink} server={server} />}
      </DialogActions>
    </>
  );
}
