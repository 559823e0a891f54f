import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/button.tsx";
import { useChangeToolLists } from "./mutations.ts";
import type { Server } from "./queries.ts";

/** A pinned tool is listed in full even to clients that load the others on demand. */
export function PinTool({ server, name }: { server: Server; name: string }): ReactNode {
  const change = useChangeToolLists(server.id, ({ pinnedTools }, pin: boolean) => {
    const others = pinnedTools.filter((each) => each !== name);
    return { pinnedTools: pin ? [...others, name] : others };
  });
  const isPinned = change.isPending ? change.variables : server.pinnedTools.includes(name);
  return (
    <IconButton
      icon={Pin}
      label={`Always load ${name}`}
      aria-pressed={isPinned}
      className="aria-pressed:text-ink aria-pressed:*:fill-current"
      onClick={() => change.mutate(!isPinned)}
    />
  );
}
