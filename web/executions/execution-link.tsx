import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useMe, useOrganizationParams } from "../accounts/queries.ts";
import { useIsAdmin } from "../organization/roles.tsx";

type Props = { id: string; className?: string; children: ReactNode };

export function ExecutionLink({ id, className = "link", children }: Props): ReactNode {
  return (
    <Link
      to="/o/$organizationId/executions/$executionId"
      params={{ ...useOrganizationParams(), executionId: id }}
      className={className}
    >
      {children}
    </Link>
  );
}

/** Says that a call came from an execution, and leads there if the viewer can open it. */
export function WayIn({ executionId, memberId }: { executionId: string; memberId: string }): ReactNode {
  const isAdmin = useIsAdmin();
  const mayOpen = useMe().member.id === memberId || isAdmin;
  return mayOpen ? <ExecutionLink id={executionId}>An execution</ExecutionLink> : "An execution";
}
