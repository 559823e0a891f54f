import type { ReactNode } from "react";
import { useIsAdmin } from "../organization/roles.tsx";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { useRunner } from "./queries.ts";

/** What the runner cannot promise. Shows nothing where it confines processes and keeps their files. */
export function RunnerNotices(): ReactNode {
  const query = useRunner();
  const runner = query.data;
  if (runner === undefined) return null;
  if (!runner.available) {
    const retry = (
      <Button pending={query.isFetching} onClick={() => query.refetch()}>
        Check again
      </Button>
    );
    return (
      <Notice tone="warn" title="No runner is available" action={retry}>
        <p>{runner.problem}</p>
        <p className="mt-1 text-muted">
          A runner starts the servers that are programs. Whoever operates Patchbay provides it: with{" "}
          <code>npm start</code>, as a Cloudflare Container, or at <code>RUNNER_URL</code>. Remote servers need none.
        </p>
      </Notice>
    );
  }
  return (
    <>
      {!runner.confined && (
        <Notice tone="warn" title="Processes are not confined">
          <p>
            A server can read and change whatever the runner's user can, other servers' files and credentials included.
            Run only code that you trust.
          </p>
          <p className="mt-1 text-muted empty:hidden">{runner.confinementProblem}</p>
        </Notice>
      )}
      {!runner.keepsFiles && (
        <Notice title="The server's own files will not last">
          This runner's disk is wiped when it stops. Installs are rebuilt, but what a server has written is lost.
        </Notice>
      )}
    </>
  );
}

/** Shows a form that starts a process only to those who can use it, and tells the others why not. */
export function ProcessGate({ children }: { children: ReactNode }): ReactNode {
  if (useIsAdmin()) return <WithRunner>{children}</WithRunner>;
  return (
    <Notice title="For admins only">
      This starts a process on the organization's runner, which only admins may set up. Ask one of them, or add a remote
      server.
    </Notice>
  );
}

function WithRunner({ children }: { children: ReactNode }): ReactNode {
  return (
    <QueryView query={useRunner()}>
      {({ available }) => (
        <>
          <RunnerNotices />
          {available && children}
        </>
      )}
    </QueryView>
  );
}
