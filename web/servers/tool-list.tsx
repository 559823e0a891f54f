import { Link } from "@tanstack/react-router";
import { Play, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { cx } from "../lib/cx.ts";
import { approximateTokens } from "../lib/format.ts";
import { matches } from "../lib/matches.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, buttonClass, iconButtonClass } from "../ui/button.tsx";
import { EmptyState, NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Rows } from "../ui/rows.tsx";
import { Switch } from "../ui/switch.tsx";
import { ApprovalSummary } from "./approval/approval-summary.tsx";
import { ToolApproval } from "./approval/tool-rule.tsx";
import { Withheld } from "./entry-list.tsx";
import { useSwitchTools } from "./mutations.ts";
import { ServerNextStep } from "./next-step.tsx";
import { PinTool } from "./pin-tool.tsx";
import { lacksLogin, type Server, type Tool } from "./queries.ts";
import { ServerLink } from "./server-link.tsx";
import { ToolBadges } from "./tool-badges.tsx";

export function isOffered(tool: Tool): boolean {
  return tool.enabled && !tool.held && !tool.problem;
}

export function whyNoTools(server: Server): string {
  if (server.starting) return "Its tools appear here as soon as it has started.";
  if (lacksLogin(server)) return "Its tools appear here once you have logged in.";
  if (server.heldToolCount > 0) return "Its tools appear here once its owner or an admin has accepted them.";
  return server.status === "connected"
    ? "This server offers no tools."
    : "Its tools appear here once a test or a check passes.";
}

function ToolRow({ server, tool, onSwitch }: { server: Server; tool: Tool; onSwitch(on: boolean): void }): ReactNode {
  const params = useOrganizationParams();
  return (
    <li className="relative flex items-center gap-x-4 gap-y-1.5 px-4 py-2.5 max-sm:flex-wrap">
      <div className="min-w-0 flex-1 max-sm:basis-full">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1 max-sm:pr-20">
          <span className={cx("line-clamp-2 font-medium font-mono", !isOffered(tool) && "text-muted")}>
            {tool.name}
          </span>
          <ToolBadges tool={tool} />
          {server.pinnedTools.includes(tool.name) && <Badge>Always loaded</Badge>}
        </div>
        <p className="mt-0.5 line-clamp-2 text-muted empty:hidden">{tool.description || tool.title}</p>
        <Withheld problem={tool.problem} />
        {tool.held && (
          <p className="mt-1 text-warn text-xs/4.5">
            New or changed, and not offered until it is accepted.{" "}
            {server.canManage && (
              <ServerLink id={server.id} tab="changes">
                Review the change
              </ServerLink>
            )}
          </p>
        )}
      </div>
      <span className="top-3 right-4 whitespace-nowrap text-muted text-xs tabular-nums max-sm:absolute">
        {approximateTokens(tool.tokens)}
      </span>
      <ToolApproval server={server} name={tool.name} />
      {server.canManage && <PinTool server={server} name={tool.name} />}
      <Link
        to="/o/$organizationId/tools"
        params={params}
        search={{ server: server.name, tool: tool.name }}
        aria-label={`Run ${tool.name}`}
        title="Open in the tool runner"
        className={cx(iconButtonClass, !(server.enabled && server.canUse && isOffered(tool)) && "invisible")}
      >
        <Play />
      </Link>
      <Switch label={`Enable ${tool.name}`} checked={tool.enabled} disabled={!server.canManage} onChange={onSwitch} />
    </li>
  );
}

type Props = { server: Server; tools: Tool[]; filter: string | undefined; onFilter(filter?: string): void };

export function ToolList({ server, tools, filter, onFilter }: Props): ReactNode {
  const switchTools = useSwitchTools(server.id);
  if (tools.length === 0) {
    const review = server.heldToolCount > 0 && (
      <ServerLink id={server.id} tab="changes" className={buttonClass()}>
        Review its tools
      </ServerLink>
    );
    return (
      <EmptyState icon={Wrench} title="No tools" action={<ServerNextStep server={server} forManager={review} />}>
        {whyNoTools(server)}
      </EmptyState>
    );
  }

  const offered = tools.filter(isOffered);
  const tokens = offered.reduce((sum, tool) => sum + tool.tokens, 0);
  const shown = tools.filter((tool) =>
    matches(
      filter,
      tool.name,
      tool.title,
      tool.description,
      tool.readOnly ? "read-only" : "",
      tool.destructive ? "destructive" : "",
      tool.held ? "held" : "",
    ),
  );
  const allOn = shown.every((tool) => tool.enabled);

  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-3">
        <FilterInput label="Filter tools" value={filter} onChange={onFilter} />
        <p className="flex-1 basis-40 text-muted sm:text-right">
          {offered.length} of {tools.length} offered, {approximateTokens(tokens)} of context
        </p>
        {server.canManage && shown.length > 0 && (
          <Button onClick={() => switchTools.mutate({ names: shown.map((tool) => tool.name), enabled: !allOn })}>
            {allOn ? "Disable" : "Enable"} {filter ? `${shown.length} shown` : "all"}
          </Button>
        )}
      </div>
      <ApprovalSummary server={server} tools={offered} />
      {shown.length > 0 ? (
        <Rows label="Tools" items={shown}>
          {(tool, index) => (
            // A server may list one name twice.
            <ToolRow
              key={`${index} ${tool.name}`}
              server={server}
              tool={tool}
              onSwitch={(enabled) => switchTools.mutate({ names: [tool.name], enabled })}
            />
          )}
        </Rows>
      ) : (
        <NoMatch noun="tools" filter={filter} onClear={() => onFilter()} />
      )}
    </div>
  );
}
