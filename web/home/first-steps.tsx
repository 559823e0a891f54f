import { Link } from "@tanstack/react-router";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { cx } from "../lib/cx.ts";
import { AddServerButton } from "../servers/no-servers.tsx";
import { useServerPolicy } from "../servers/policy.ts";
import { lacksLogin, type Server } from "../servers/queries.ts";
import { buttonClass, IconButton } from "../ui/button.tsx";
import type { Progress } from "./progress.ts";

type StepProps = { place: number; title: string; isDone: boolean; action: ReactNode; children: ReactNode };

function Step({ place, title, isDone, action, children }: StepProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-3 px-4 py-3.5">
      <div className="flex min-w-0 flex-1 basis-64 gap-3">
        <span
          className={cx(
            "grid size-6 shrink-0 place-items-center rounded-full font-medium text-xs",
            isDone ? "bg-good-soft text-good" : "border border-line-strong text-muted",
          )}
        >
          {isDone ? <Check /> : place}
        </span>
        <div className="min-w-0">
          <h3 className={cx("font-medium text-md/6", isDone && "text-muted")}>
            {title}
            {isDone && <span className="sr-only">: done</span>}
          </h3>
          {!isDone && <p className="text-muted">{children}</p>}
        </div>
      </div>
      {!isDone && action && <div className="max-sm:ml-9">{action}</div>}
    </li>
  );
}

function serverAdvice(servers: Server[], mayAdd: boolean): string {
  if (servers.length > 0) return "None of your servers is ready yet. Log in to one, fix one, or add another.";
  return mayAdd
    ? "No servers yet. Choose a preset such as Memory, which needs no account, paste a URL, or import a client's config."
    : "No servers yet. Here only admins add servers, and none is shared with you so far.";
}

type Props = { servers: Server[]; progress: Progress; onDismiss(): void };

/** From nothing to a client's first call. Each step is ticked by what has happened, wherever it was done. */
export function FirstSteps({ servers, progress: { hasCalled }, onDismiss }: Props): ReactNode {
  const params = useOrganizationParams();
  const { mayAdd } = useServerPolicy();
  const ready = servers.find((server) => server.status === "connected" && server.canUse && !lacksLogin(server));
  const run = ready && (
    <Link
      to="/o/$organizationId/tools"
      params={params}
      search={{ server: ready.name }}
      className={buttonClass("primary")}
    >
      Run a tool
    </Link>
  );
  const connect = (
    <Link
      to="/o/$organizationId/connect"
      params={params}
      className={buttonClass(ready && hasCalled ? "primary" : "secondary")}
    >
      Connect a client
    </Link>
  );
  return (
    <section aria-label="Get started" className="panel overflow-hidden">
      <div className="flex items-center gap-3 border-b bg-sunken py-2.5 pr-2 pl-4">
        <div className="flex-1">
          <h2 className="font-semibold text-md">Get started</h2>
          <p className="text-muted">Three steps to the first call from your own client.</p>
        </div>
        {servers.length > 0 && <IconButton icon={X} label="Hide these steps" onClick={onDismiss} />}
      </div>
      <ol className="divide-y">
        <Step place={1} title="Add a server" isDone={ready !== undefined} action={mayAdd && <AddServerButton />}>
          {serverAdvice(servers, mayAdd)}
        </Step>
        <Step place={2} title="Try one of its tools" isDone={hasCalled} action={run}>
          The tool runner makes a real call, as a client would.
        </Step>
        <Step place={3} title="Call it from your client" isDone={false} action={connect}>
          One endpoint serves Claude Code, Codex, Cursor, VS Code and any other MCP client.
        </Step>
      </ol>
    </section>
  );
}
