import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { count } from "../lib/format.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Badge } from "../ui/badge.tsx";
import { Rows } from "../ui/rows.tsx";
import { failureOf, showsFailure } from "./failures.ts";
import { displayName, sharingLabel, targetOf } from "./labels.ts";
import type { Server } from "./queries.ts";
import { ServerStatus, ServerToggle } from "./server-status.tsx";

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_11rem_5rem_9rem_3.25rem]";

function ServerRow({ server }: { server: Server }): ReactNode {
  const params = useOrganizationParams();
  return (
    <li className={`${grid} relative flex min-h-15 flex-wrap items-center gap-y-2 px-4 py-2.5 hover:bg-sunken`}>
      <div className="min-w-0 max-lg:w-full max-lg:pr-12">
        <Link
          to="/o/$organizationId/settings/servers/$serverId"
          params={{ ...params, serverId: server.id }}
          className="flex items-baseline gap-2 font-medium text-md outline-none after:absolute after:inset-0 after:rounded-lg after:outline-accent after:-outline-offset-2 focus-visible:after:outline-2"
        >
          <span className="truncate">{displayName(server)}</span>
          {server.title && <span className="shrink-0 font-mono font-normal text-muted text-xs">{server.name}</span>}
          {server.sharing !== "organization" && <Badge>{sharingLabel(server)}</Badge>}
          {server.warnings.length > 0 && <Badge tone="warn">Exposed secret</Badge>}
        </Link>
        <p className="truncate text-muted text-xs/4.5">{targetOf(server)}</p>
      </div>
      <div className="min-w-0">
        <ServerStatus server={server} />
        {showsFailure(server) && (
          <p className="truncate pl-4 text-bad text-xs max-lg:hidden">{failureOf(server).title}</p>
        )}
      </div>
      <p className="flex flex-wrap gap-x-2 text-muted tabular-nums">
        {count(server.toolCount, "tool")}
        {server.heldToolCount > 0 && <Badge tone="warn">{server.heldToolCount} held</Badge>}
      </p>
      <p className="flex min-w-0 items-center gap-2 text-muted">
        <Avatar name={server.ownerName} />
        <span className="sr-only">Owner:</span>
        <span className="truncate">{server.ownerName}</span>
      </p>
      <div className="flex justify-end max-lg:absolute max-lg:top-3.5 max-lg:right-4">
        <ServerToggle server={server} />
      </div>
    </li>
  );
}

export function ServerList({ servers }: { servers: Server[] }): ReactNode {
  return (
    <Rows label="Servers" items={servers} columns={{ grid, titles: ["Server", "Status", "Tools", "Owner", "Enabled"] }}>
      {(server) => <ServerRow key={server.id} server={server} />}
    </Rows>
  );
}
