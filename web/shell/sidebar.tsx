import { Link } from "@tanstack/react-router";
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useWaitingCount } from "../approvals/queries.ts";
import { UnreadCount } from "../notifications/unread-count.tsx";
import { CountBadge } from "../ui/count-badge.tsx";
import { modifierKey } from "../ui/kbd.tsx";
import { Logo } from "../ui/logo.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { sections } from "./navigation.ts";

const item =
  "flex h-6.75 shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink aria-[current=page]:bg-hover aria-[current=page]:text-ink max-sm:h-11";

export function Sidebar({ onSearch, onNavigate }: { onSearch(): void; onNavigate?(): void }): ReactNode {
  const params = useOrganizationParams();
  const waiting = useWaitingCount();
  return (
    <div className="flex h-full flex-col gap-2 p-3">
      <div className="flex items-center justify-between pl-1 max-md:h-7">
        <Logo />
        <button
          type="button"
          onClick={onSearch}
          aria-keyshortcuts="Control+K Meta+K"
          title="Search pages, records and actions"
          className="flex h-7 items-center gap-1.5 rounded-md border bg-raised px-2 text-muted text-xs shadow-xs hover:text-ink max-md:hidden"
        >
          <Search />
          <span className="sr-only">Search</span>
          {modifierKey} K
        </button>
      </div>
      <nav aria-label="Main" className="-mx-3 flex flex-1 flex-col gap-2.5 overflow-y-auto px-3 py-1">
        {sections.map((group) => (
          <div key={group.title} className="flex flex-col">
            <p className="px-2 pb-0.5 text-muted text-xs empty:hidden">{group.title}</p>
            {group.pages.map(({ label, icon: Icon, to }) => (
              <Link
                key={to}
                to={to}
                params={params}
                activeOptions={{ exact: to === "/o/$organizationId", includeSearch: false }}
                onClick={onNavigate}
                className={item}
              >
                <Icon />
                {label}
                {to === "/o/$organizationId/inbox" && <UnreadCount className="ml-auto" />}
                {to === "/o/$organizationId/approvals" && (
                  <CountBadge count={waiting} meaning="waiting" className="ml-auto" />
                )}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="-mx-3 -mt-2 -mb-1 border-t px-3 pt-2">
        <AccountMenu onNavigate={onNavigate} />
      </div>
    </div>
  );
}
