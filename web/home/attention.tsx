import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { type Approval, useApprovals } from "../approvals/queries.ts";
import { count } from "../lib/format.ts";
import { NotificationRow } from "../notifications/notification-row.tsx";
import { type Notification, useUnreadNotifications } from "../notifications/queries.ts";
import type { Server } from "../servers/queries.ts";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { useApprovalTasks } from "./approval-tasks.tsx";
import { useExecutionTasks } from "./execution-tasks.tsx";
import { brokenServers, serversThatWait } from "./server-tasks.tsx";
import { type TaskGroup, TaskList } from "./task-list.tsx";

/** Such as "3 servers connected, 1 disabled". */
function tally(servers: Server[]): string {
  const having = (wanted: Server["status"]): number => servers.filter(({ status }) => status === wanted).length;
  const others = (["untested", "disabled"] as const).filter(having).map((status) => `${having(status)} ${status}`);
  return [`${count(having("connected"), "server")} connected`, ...others].join(", ");
}

/** Leaves out what needs no act, and what the present state says better. */
function addsSomething({ kind, serverName }: Notification, servers: Server[]): boolean {
  if (kind === "tools.changed")
    return servers.some(({ name, toolChanges }) => name === serverName && toolChanges === "accept");
  return !["server.failed", "server.recovered", "login.expired", "approval.requested", "execution.waiting"].includes(
    kind,
  );
}

type ListsProps = { servers: Server[]; unread: Notification[]; pending: Approval[] };

function Lists({ servers, unread, pending }: ListsProps): ReactNode {
  const params = useOrganizationParams();
  const news: TaskGroup = {
    rows: unread
      .filter((one) => addsSomething(one, servers))
      .map((one) => <NotificationRow key={one.id} notification={one} />),
    linkToAll: () => (
      <Link to="/o/$organizationId/inbox" params={params} search={{ tab: "unread" }} className="link">
        More in your inbox
      </Link>
    ),
  };
  const broken = brokenServers(servers);
  const waiting = [useApprovalTasks(pending), useExecutionTasks(), ...serversThatWait(servers), news];
  if ([...broken, ...waiting].every(({ rows }) => rows.length === 0)) {
    return (
      servers.length > 0 && (
        <Notice tone="good" title="All clear">
          Nothing is broken, and nothing waits for you. {tally(servers)}.
        </Notice>
      )
    );
  }
  return (
    <div className="mb-2 grid grid-cols-1 gap-x-4 gap-y-5 lg:grid-cols-2">
      <TaskList title="Waiting for you" groups={waiting} perGroup={3} whenEmpty="Nothing waits for you." />
      <TaskList title="Broken" groups={broken} perGroup={5} whenEmpty={`No server has failed. ${tally(servers)}.`} />
    </div>
  );
}

/** What is broken, and what waits for this member. */
export function Attention({ servers }: { servers: Server[] }): ReactNode {
  const query = useUnreadNotifications();
  const approvals = useApprovals("pending");
  // Without these two the rest is still worth showing, under the notice that they failed.
  return (
    <>
      <QueryView<unknown> query={query.isSuccess ? approvals : query}>{() => null}</QueryView>
      {!query.isPending && !approvals.isPending && (
        <Lists servers={servers} unread={query.data ?? []} pending={approvals.data ?? []} />
      )}
    </>
  );
}
