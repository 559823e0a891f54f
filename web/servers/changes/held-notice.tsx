import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { buttonClass } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { heldLabel } from "../labels.ts";
import type { Server } from "../queries.ts";
import { ServerLink } from "../server-link.tsx";

/** Shows nothing while no tool waits, or above the changes themselves. */
export function HeldNotice({ server }: { server: Server }): ReactNode {
  const { tab } = useSearch({ from: "/o/$organizationId/settings/servers/$serverId" });
  if (server.heldToolCount === 0 || (server.canManage && tab === "changes")) return null;
  const review = server.canManage && (
    <ServerLink id={server.id} tab="changes" className={buttonClass()}>
      Review changes
    </ServerLink>
  );
  return (
    <Notice tone="warn" title={heldLabel(server)} action={review}>
      A new or changed tool is not offered until the server's owner or an admin accepts it.
    </Notice>
  );
}
