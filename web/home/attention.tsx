import type { ReactNode } from "react";
import { count } from "../lib/format.ts";
import type { Server } from "../servers/queries.ts";
import { Notice } from "../ui/notice.tsx";
import { brokenServers, serversThatWait } from "./server-tasks.tsx";
import { TaskList } from "./task-list.tsx";

/** Such as "3 servers connected, 1 disabled". */
function tally(servers: Server[]): string {
  const having = (wanted: Server["status"]): number => servers.filter(({ status }) => status === wanted).length;
  const others = (["untested", "disabled"] as const).filter(having).map((status) => `${having(status)} ${status}`);
  return [`${count(having("connected"), "server")} connected`, ...others].join(", ");
}

/** What is broken, and what waits for this member. */
export function Attention({ servers }: { servers: Server[] }): ReactNode {
  const broken = brokenServers(servers);
  const waiting = serversThatWait(servers);
  if ([...broken, ...waiting].every(({ tasks }) => tasks.length === 0)) {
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
