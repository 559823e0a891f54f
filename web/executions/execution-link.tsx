import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";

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
