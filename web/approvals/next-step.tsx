import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useServers } from "../servers/queries.ts";
import { GoTo } from "../shell/go-to.tsx";
import { buttonClass } from "../ui/button.tsx";
import { useWaitingCount } from "./queries.ts";

/** From an empty list of approvals. Only someone who manages a server can set its rules. */
export function ApprovalsNextStep(): ReactNode {
  const waiting = useWaitingCount();
  const servers = useServers();
  if (waiting > 0) {
    return (
      <Link from="/o/$organizationId/approvals" search={{ tab: "waiting" }} className={buttonClass()}>
        Show waiting calls
      </Link>
    );
  }
  if (servers.isPending) return null;
  return servers.data?.some(({ canManage }) => canManage) ? (
    <GoTo to="/o/$organizationId/settings/servers">Set rules on a server</GoTo>
  ) : (
    <GoTo to="/o/$organizationId/connect">Connect a client</GoTo>
  );
}
