import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";

type Props = { name: string; className?: string; children: ReactNode };

export function AgentLink({ name, className = "link", children }: Props): ReactNode {
  return (
    <Link
      to="/o/$organizationId/agents/$agentName"
      params={{ ...useOrganizationParams(), agentName: name }}
      className={className}
    >
      {children}
    </Link>
  );
}
