import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { labelOf, type SidebarPage } from "./navigation.ts";

/** A button that leads to a page of the sidebar. Without `children` it names the page. */
export function GoTo({ to, children }: { to: SidebarPage["to"]; children?: ReactNode }): ReactNode {
  return (
    <Link to={to} params={useOrganizationParams()} activeOptions={{ exact: true }} className={buttonClass()}>
      {children ?? `Go to ${labelOf(to)}`}
    </Link>
  );
}
