import type { ReactNode } from "react";
import { Badge } from "../ui/badge.tsx";
import type { Tool } from "./queries.ts";

export function ToolBadges({ tool }: { tool: Tool }): ReactNode {
  return (
    <>
      {tool.held && <Badge tone="warn">Held</Badge>}
      {tool.readOnly && <Badge>Read-only</Badge>}
      {tool.destructive && <Badge tone="warn">Destructive</Badge>}
    </>
  );
}
