import { Link } from "@tanstack/react-router";
import { ChevronLeft, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { type SidebarPage, sidebarPages } from "./navigation.ts";

type List = SidebarPage["to"];

function labelOf(list: List): string | undefined {
  return sidebarPages.find(({ to }) => to === list)?.label;
}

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
  const back = (
    <Link to={list} params={useOrganizationParams()} activeOptions={{ exact: true }} className={buttonClass()}>
      Go to {labelOf(list)}
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title={title} action={back}>
      {children}
    </EmptyState>
  );
}
