import type { ReactNode } from "react";
import { shortCommit } from "../servers/labels.ts";
import type { Server } from "../servers/queries.ts";
import { Spinner } from "../ui/button.tsx";
import { ProcessLog } from "./process-log.tsx";
import { isComingUp, useProcess } from "./queries.ts";

const LINES = 30;

/** An install or a start of a stdio server, as it happens. Shows nothing at other times. */
export function Progress({ server }: { server: Server }): ReactNode {
  const process = useProcess(server).data;
  const reinstall = server.reinstall?.state === "running" ? server.reinstall : undefined;
  if (!server.starting && !reinstall && !isComingUp(process)) return null;

  return (
    <section aria-label="Progress" className="panel">
      <div role="status" className="flex gap-2.5 px-3 py-2.5">
        <span className="mt-0.5">
          <Spinner />
        </span>
        <div className="min-w-0">
          <p className="font-medium">
            {reinstall ? `Reinstalling at commit ${shortCommit(reinstall.commit)}` : (process?.step ?? "Starting")}
          </p>
          {reinstall && <p>{process?.step}</p>}
          <p className="text-muted">
            {reinstall ? "Calls use the present install until the new one works." : "A first start can take minutes."}{" "}
            It goes on if you leave.
          </p>
        </div>
      </div>
      {process !== undefined && process.log.length > 0 && (
        <ProcessLog label="Latest output" lines={process.log.slice(-LINES)} className="h-29 border-t" />
      )}
    </section>
  );
}
