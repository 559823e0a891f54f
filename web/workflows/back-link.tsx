import { Link } from "@tanstack/react-router";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { backLinkClass } from "../ui/page.tsx";

export function BackToWorkflows(): ReactNode {
  return (
    <Link
      to="/o/$organizationId/workflows"
      params={useOrganizationParams()}
      activeOptions={{ exact: true }}
      className={backLinkClass}
    >
      <ChevronLeft />
      Workflows
    </Link>
  );
}
