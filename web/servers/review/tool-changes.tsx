import type { ReactNode } from "react";
import { heldLabel, toolChangeRules } from "../labels.ts";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

export function ToolChanges({ server }: { server: Server }): ReactNode {
  const detail = [
    toolChangeRules[server.toolChanges],
    "Patchbay compares names, descriptions, schemas and annotations. It cannot see a change in what a tool does.",
    server.heldToolCount > 0 && `Now: ${heldLabel(server)}.`,
  ];
  return (
    <Answer detail={detail.filter(Boolean).join(" ")}>
      {server.toolChanges === "hold" ? "The tool is held for review." : "The change is accepted, and reported."}
    </Answer>
  );
}
