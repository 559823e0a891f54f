import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";

type Props = { id: string; tab?: string; hash?: string; className?: string; children: ReactNode };

export function ServerLink({ id, tab, hash, className = "link", children }: Props): ReactNode {
  return (
    <Link
      to="/o/$organizationId/settings/servers/$serverId"
      params={{ ...useOrganizationParams(), serverId: id }}
      search={{ tab }}
      hash={hash}
      resetScroll={tab === undefined}
      className={className}
    >
      {children}
    </Link>
  );
}
