import { Link } from "@tanstack/react-router";
import type { ReactElement, ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { failureOf, showsFailure } from "../servers/failures.ts";
import { displayName, heldLabel } from "../servers/labels.ts";
import { lacksLogin, type Server } from "../servers/queries.ts";
import { ServerLink } from "../servers/server-link.tsx";
import { buttonClass } from "../ui/button.tsx";
import { type Task, type TaskGroup, TaskRow } from "./task-list.tsx";

function FilteredServers({ q, children }: { q: string; children: ReactNode }): ReactNode {
  return (
    <Link to="/o/$organizationId/settings/servers" params={useOrganizationParams()} search={{ q }} className="link">
      {children}
    </Link>
  );
}

function Connections({ login, children }: { login?: string; children: ReactNode }): ReactNode {
  return (
    <Link
      to="/o/$organizationId/connections"
      params={useOrganizationParams()}
      search={{ login }}
      className={login ? buttonClass() : "link"}
    >
      {children}
    </Link>
  );
}

function open(server: Server, label: string, tab?: string): ReactNode {
  return (
    <ServerLink id={server.id} tab={tab} className={buttonClass()}>
      {label}
      <span className="sr-only"> {displayName(server)}</span>
    </ServerLink>
  );
}

function task(server: Server, details: Omit<Task, "subject">): ReactElement {
  return <TaskRow key={`${details.state} ${server.id}`} subject={displayName(server)} {...details} />;
}

function lacksCredentials({ enabled, missing }: Server): boolean {
  return enabled && missing.length > 0;
}

function missingCredentials(servers: Server[]): TaskGroup {
  return {
    rows: servers.map((server) =>
      task(server, {
        tone: "warn",
        state: "Needs a credential",
        detail: `It cannot be used without ${server.missing.join(", ")}.`,
        link: open(server, server.canManage ? "Fill in" : "View"),
      }),
    ),
    linkToAll: (rest) => <FilteredServers q="needs-credential">{rest} more without a credential</FilteredServers>,
  };
}

/** A missing credential is listed here for those who cannot enter it, and as a task for those who can. */
export function brokenServers(servers: Server[]): TaskGroup[] {
  const failed: TaskGroup = {
    rows: servers.filter(showsFailure).map((server) =>
      task(server, {
        tone: "bad",
        state: failureOf(server).title,
        detail: server.lastError,
        link: open(server, server.canManage ? "Fix" : "View"),
      }),
    ),
    linkToAll: (rest) => <FilteredServers q="failed">{rest} more that failed</FilteredServers>,
  };
  return [failed, missingCredentials(servers.filter((server) => lacksCredentials(server) && !server.canManage))];
}

function logins(servers: Server[]): TaskGroup {
  const isExpired = ({ login }: Server): boolean => login?.state === "expired";
  const lacking = servers.filter(lacksLogin).toSorted((a, b) => Number(isExpired(b)) - Number(isExpired(a)));
  return {
    rows: lacking.map((server) =>
      task(server, {
        tone: isExpired(server) ? "bad" : "warn",
        state: isExpired(server) ? "Your login expired" : "Needs your login",
        detail: server.login?.problem ?? "Your clients get its tools once you have logged in.",
        link: (
          <Connections login={server.name}>
            Log in<span className="sr-only"> to {displayName(server)}</span>
          </Connections>
        ),
      }),
    ),
    linkToAll: (rest) => <Connections>{rest} more to log in to</Connections>,
  };
}

export function serversThatWait(servers: Server[]): TaskGroup[] {
  const managed = servers.filter(({ canManage }) => canManage);
  const held: TaskGroup = {
    rows: managed
      .filter(({ heldToolCount }) => heldToolCount > 0)
      .map((server) =>
        task(server, {
          tone: "warn",
          state: heldLabel(server),
          detail: "No client gets a new or changed tool until it is accepted.",
          link: open(server, "Review", "changes"),
        }),
      ),
    linkToAll: (rest) => <FilteredServers q="held">{rest} more with held tools</FilteredServers>,
  };
  return [logins(servers), held, missingCredentials(managed.filter(lacksCredentials))];
}
