import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import { Fact, Facts } from "../../ui/facts.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { usePaged } from "../../ui/rows.tsx";
import { type Server, type Tool, useCatalog } from "../queries.ts";
import { isOffered, whyNoTools } from "../tool-list.tsx";
import { Answer } from "./answer.tsx";

export function ToolGroup({ label, tools }: { label: string; tools: Tool[] }): ReactNode {
  const { shown, more } = usePaged(tools);
  if (tools.length === 0) return null;
  return (
    <Fact label={label}>
      <ul aria-label={label} className="flex flex-wrap gap-1.5 font-mono text-xs/5">
        {shown.map(({ name }) => (
          <li key={name} className="max-w-full rounded border px-1.5">
            {name}
          </li>
        ))}
      </ul>
      {more}
    </Fact>
  );
}

function Tools({ server, tools }: { server: Server; tools: Tool[] }): ReactNode {
  if (tools.length === 0) return <Answer detail={whyNoTools(server)}>No tools are known.</Answer>;
  const offered = tools.filter(isOffered);
  const writing = offered.filter((tool) => !tool.readOnly);
  const unsafe = writing.filter((tool) => !tool.idempotent);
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
        <Facts>
          <ToolGroup label="Delete or overwrite" tools={writing.filter(({ destructive }) => destructive)} />
          <ToolGroup label="Only add" tools={writing.filter(({ destructive }) => !destructive)} />
          {unsafe.length === writing.length ? (
            <Fact label="Unsafe to repeat">Assume it of all these: a second call may act a second time</Fact>
          ) : (
            <ToolGroup label="Unsafe to repeat" tools={unsafe} />
          )}
        </Facts>
      )}
    </>
  );
}

export function SideEffects({ server }: { server: Server }): ReactNode {
  return <QueryView query={useCatalog(server)}>{({ tools }) => <Tools server={server} tools={tools} />}</QueryView>;
}
