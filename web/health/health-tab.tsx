import { HeartPulse } from "lucide-react";
import type { ReactNode } from "react";
import { timeSpan } from "../lib/format.ts";
import { ServerNextStep } from "../servers/next-step.tsx";
import type { Server } from "../servers/queries.ts";
import { ServerLink } from "../servers/server-link.tsx";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { Incidents } from "./incidents.tsx";
import { Latency } from "./latency.tsx";
import { type Health, useHealth } from "./queries.ts";
import { Uptime } from "./uptime.tsx";

function schedule({ enabled, type }: Server, { intervalSeconds }: Health): string {
  if (!enabled) return "Switched off, so it is not checked now.";
  return `Checked every ${timeSpan(intervalSeconds)}${type === "stdio" ? ", and less often while idle" : ""}.`;
}

function NoChecks({ server, health }: { server: Server; health: Health }): ReactNode {
  if (!server.enabled) {
    return (
      <EmptyState icon={HeartPulse} title="Not checked while switched off" action={<ServerNextStep server={server} />}>
        Its uptime, latency and incidents gather here once its owner or an admin has switched it on.
      </EmptyState>
    );
  }
  if (server.status === "untested") {
    return (
      <EmptyState icon={HeartPulse} title="Not tested yet" action={<ServerNextStep server={server} />}>
        Its history begins {server.login ? "once a member has logged in to it" : "after its first test"}.
      </EmptyState>
    );
  }
  const settings = (
    <ServerLink id={server.id} tab="settings" className={buttonClass()}>
      Change how often
    </ServerLink>
  );
  return (
    <EmptyState
      icon={HeartPulse}
      title="No checks yet"
      action={<ServerNextStep server={server} forManager={settings} />}
    >
      {schedule(server, health)} Its uptime, latency and incidents appear here after the first check.
    </EmptyState>
  );
}

const skeleton = (
  <div className="flex flex-col gap-4">
    <Skeleton className="h-40 rounded-lg" />
    <Skeleton className="h-76 rounded-lg" />
  </div>
);

type Props = { server: Server; view: string | undefined; onView(view: string): void };

export function HealthTab({ server, ...range }: Props): ReactNode {
  return (
    <QueryView query={useHealth(server.id)} skeleton={skeleton}>
      {(health) =>
        health.hours.length + health.checks.length + health.incidents.length === 0 ? (
          <NoChecks server={server} health={health} />
        ) : (
          <>
            <Uptime health={health} note={schedule(server, health)} />
            <Latency health={health} {...range} />
            <Incidents server={server} incidents={health.incidents} />
          </>
        )
      }
    </QueryView>
  );
}
