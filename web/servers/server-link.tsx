import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";

type Props = { id: string; tab?: string; className?: string; children: ReactNode };

export function ServerLink({ id, tab, className = "link", children }: Props): ReactNode {
  return (
    <Link
      to="/o/$organizationId/settings/servers/$serverId"
      params={{ ...useOrganizationParams(), serverId: id }}
      search={{ tab }}
      resetScroll={tab === undefined}
      className={className}
    >
      {children}
    </Link>
  );
}
