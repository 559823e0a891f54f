import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";

type Props = { id: string; className?: string; children: ReactNode };

export function WorkspaceLink({ id, className = "link", children }: Props): ReactNode {
  const params = { ...useOrganizationParams(), workspaceId: id };
  return (
    <Link to="/o/$organizationId/workspaces/$workspaceId" params={params} className={className}>
      {children}
    </Link>
  );
}
