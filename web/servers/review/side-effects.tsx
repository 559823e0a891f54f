import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { Rows } from "../../ui/rows.tsx";
import { type Server, type Tool, useCatalog } from "../queries.ts";
import { isOffered, whyNoTools } from "../tool-list.tsx";
import { Answer } from "./answer.tsx";

/** The protocol's default for a tool that changes data and says no more. */
function isUnsafeToRepeat(tool: Tool): boolean {
  return !tool.readOnly;
}

function Tools({ server, tools }: { server: Server; tools: Tool[] }): ReactNode {
  if (tools.length === 0) return <Answer detail={whyNoTools(server)}>No tools are known.</Answer>;
  const offered = tools.filter(isOffered);
  const writing = offered
    .filter((tool) => !tool.readOnly)
    .toSorted((a, b) => Number(b.destructive) - Number(a.destructive));
  const off = tools.length - offered.length;
  const detail = [
    "These are the server's own claims, and a tool that makes none is assumed to do the worst.",
    server.source?.kind === "preset" && server.source.allowWrites === false && "The preset's read-only mode is on.",
    off > 0 && `Not counted: ${count(off, "tool")} that nobody can call.`,
  ];
  return (
    <>
      <Answer detail={detail.filter(Boolean).join(" ")}>
        {writing.length || "None"} of {count(offered.length, "tool")} can change data.
      </Answer>
      {writing.length > 0 && (
        <Rows label="Tools that can change data" items={writing}>
          {(tool) => (
            <li key={tool.name} className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2">
              <span className="min-w-0 flex-1 basis-40 font-medium font-mono text-xs/5">{tool.name}</span>
              {tool.destructive ? <Badge tone="warn">Can delete or overwrite</Badge> : <Badge>Only adds</Badge>}
              {isUnsafeToRepeat(tool) && <Badge tone="warn">May be unsafe to repeat</Badge>}
            </li>
          )}
        </Rows>
      )}
    </>
  );
}

export function SideEffects({ server }: { server: Server }): ReactNode {
  return <QueryView query={useCatalog(server)}>{({ tools }) => <Tools server={server} tools={tools} />}</QueryView>;
}
