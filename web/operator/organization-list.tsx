import { CirclePause, CirclePlay, Gauge } from "lucide-react";
import type { ReactNode } from "react";
import { ActionMenu } from "../ui/action-menu.tsx";
import { Badge, Status } from "../ui/badge.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import type { HostedOrganization } from "./queries.ts";
import { Usage } from "./usage.tsx";

const grid = "gap-x-3 lg:grid lg:grid-cols-[minmax(0,1fr)_4rem_5.5rem_5.5rem_3.5rem_6rem_2rem]";
const titles = ["Organization", "Members", "Servers", "Executions", "Runner", "State"];

type OnOpen = (dialog: string, id: string) => void;

function Cell({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <p>
      <span className="text-muted lg:sr-only">{label} </span>
      {children}
    </p>
  );
}

function Row({ organization, onOpen }: { organization: HostedOrganization; onOpen: OnOpen }): ReactNode {
  const { id, name, isOperator, suspension } = organization;
  const actions = [
    { opens: "limits", label: "Set limits", icon: Gauge, offered: true },
    { opens: "suspend", label: "Suspend", icon: CirclePause, offered: !isOperator && !suspension },
    { opens: "resume", label: "Lift suspension", icon: CirclePlay, offered: suspension !== null },
  ].map(({ opens, ...action }) => ({ ...action, run: () => onOpen(opens, id) }));
  return (
    <li className={`${grid} relative flex min-h-15 flex-wrap items-center gap-y-1.5 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full max-lg:pr-12">
        <p className="flex items-center gap-2">
          <span className="truncate font-medium text-md">{name}</span>
          {isOperator && <Badge>Yours</Badge>}
        </p>
        <p className="text-muted wrap-anywhere">
          {organization.ownerEmails.join(", ")} · created <RelativeTime value={organization.createdAt} />
        </p>
        {suspension && (
          <p className="line-clamp-2 text-muted wrap-anywhere">
            Suspended <RelativeTime value={suspension.since} />: {suspension.reason}
          </p>
        )}
      </div>
      <Cell label="Members">
        <Usage used={organization.memberCount} limit={null} />
      </Cell>
      <Cell label="Servers">
        <Usage used={organization.serverCount} limit={organization.serverLimit} />
      </Cell>
      <Cell label="Executions">
        <Usage used={organization.executionCount} limit={organization.executionLimit} />
      </Cell>
      <Cell label="Runner">{organization.hasRunner ? "Yes" : "No"}</Cell>
      <Status tone={suspension ? "warn" : "good"}>{suspension ? "Suspended" : "Active"}</Status>
      <div className="top-2 right-3 flex justify-end max-lg:absolute">
        <ActionMenu label={`Actions for ${name}`} actions={actions} />
      </div>
    </li>
  );
}

export function OrganizationList({ items, onOpen }: { items: HostedOrganization[]; onOpen: OnOpen }): ReactNode {
  return (
    <Rows label="Organizations" items={items} columns={{ grid, titles }}>
      {(organization) => <Row key={organization.id} organization={organization} onOpen={onOpen} />}
    </Rows>
  );
}
