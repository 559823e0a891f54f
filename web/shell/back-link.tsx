import { Link } from "@tanstack/react-router";
import { ChevronLeft, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { GoTo } from "./go-to.tsx";
import { labelOf, type SidebarPage } from "./navigation.ts";

type List = SidebarPage["to"];

/** From a record's page to the list that it is in. */
export function BackLink({ to }: { to: List }): ReactNode {
  return (
    <Link
      to={to}
      params={useOrganizationParams()}
      activeOptions={{ exact: true }}
      className="-ml-1 flex w-fit items-center gap-0.5 rounded-xs text-muted hover:text-ink max-sm:-my-3 max-sm:h-11"
    >
      <ChevronLeft />
      {labelOf(to)}
    </Link>
  );
}

/** In place of a record that is gone, or is not this member's to see. */
export function RecordNotFound({
  title,
  list,
  children,
}: {
  title: string;
  list: List;
  children: ReactNode;
}): ReactNode {
  return (
    <EmptyState icon={SearchX} title={title} action={<GoTo to={list} />}>
      {children}
    </EmptyState>
  );
}
