import { type ReactNode, useEffect, useRef } from "react";
import { LoginPanel } from "../../../connections/login-row.tsx";
import { count } from "../../../lib/format.ts";
import { Progress } from "../../../runner/progress.tsx";
import { Button } from "../../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../../ui/dialog.tsx";
import { WritesOffer } from "../../approval/writes-offer.tsx";
import { StoredLookalikes } from "../../credentials/lookalike-warnings.tsx";
import { MissingCredentials } from "../../credentials/missing-credentials.tsx";
import { showsFailure } from "../../failures.ts";
import { displayName } from "../../labels.ts";
import { lacksLogin, type Server, useServers } from "../../queries.ts";
import { ServerFailure } from "../../server-failure.tsx";
import { ServerLink } from "../../server-link.tsx";
import { ServerStatus } from "../../server-status.tsx";
import { AgentsOffer } from "../agents-offer.tsx";
import type { ImportResult } from "./queries.ts";
import { SkippedList } from "./skipped-list.tsx";

function OutcomeRow({ server }: { server: Server }): ReactNode {
  return (
    <li className="flex flex-col gap-2.5 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <p className="min-w-0 flex-1 basis-32 font-medium">
          <ServerLink id={server.id}>{displayName(server)}</ServerLink>
        </p>
        {server.status === "connected" && <p className="text-muted">{count(server.toolCount, "tool")}</p>}
        <ServerStatus server={server} />
      </div>
      {server.status === "connected" && <WritesOffer server={server} />}
      <MissingCredentials server={server} />
      {showsFailure(server) && <ServerFailure server={server} />}
      {server.starting && <Progress server={server} />}
      {lacksLogin(server) && <LoginPanel server={server} />}
      <StoredLookalikes server={server} />
    </li>
  );
}

/** The imported servers as they are now, each with whatever it still needs. */
export function ImportOutcome({
  result: { servers, skipped },
  onBack,
}: {
  result: ImportResult;
  onBack(): void;
}): ReactNode {
  const current = new Map(useServers().data?.map((server) => [server.id, server]));
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <>
      <h3 ref={heading} tabIndex={-1} className="font-semibold text-md outline-none">
        {servers.length > 0 ? `Imported ${count(servers.length, "server")}` : "Nothing was imported"}
      </h3>
      <ul aria-label="Imported servers" className="panel divide-y empty:hidden">
        {servers.map((server) => (
          <OutcomeRow key={server.id} server={current.get(server.id) ?? server} />
        ))}
      </ul>
      <AgentsOffer serverNames={servers.map(({ name }) => name)} />
      <SkippedList skipped={skipped} />
      <DialogActions>
        {skipped.length > 0 && <Button onClick={onBack}>Back to the config</Button>}
        <DialogClose>Done</DialogClose>
      </DialogActions>
    </>
  );
}
