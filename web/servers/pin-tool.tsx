import { useMutation } from "@tanstack/react-query";
import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { unwrap } from "../api/client.ts";
import { IconButton } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";
import { remember } from "./mutations.ts";
import { type Server, serverApi } from "./queries.ts";

/** A pinned tool is listed in full even to clients that load the others on demand. */
export function PinTool({ server, name }: { server: Server; name: string }): ReactNode {
  const param = { id: server.id };
  // The API takes the whole list, so each change waits its turn and starts from the record as it is by then.
  const change = useMutation({
    scope: { id: `tool rules ${server.id}` },
    mutationFn: async (pin: boolean) => {
      const others = (await unwrap(serverApi.$get({ param }))).pinnedTools.filter((each) => each !== name);
      return unwrap(serverApi.$put({ param, json: { pinnedTools: pin ? [...others, name] : others } }));
    },
    onSuccess: remember,
    onError: toastError,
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
