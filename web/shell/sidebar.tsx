import { Link } from "@tanstack/react-router";
import { BookOpen, Search } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useWaitingCount } from "../approvals/queries.ts";
import { UnreadCount } from "../notifications/unread-count.tsx";
import { CountBadge } from "../ui/count-badge.tsx";
import { Kbd, modifierKey } from "../ui/kbd.tsx";
import { Logo } from "../ui/logo.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { useNavigation } from "./navigation.ts";

const item =
  "flex h-7 shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink aria-[current=page]:bg-hover aria-[current=page]:text-ink max-sm:h-11";

export function Sidebar({ onSearch, onNavigate }: { onSearch(): void; onNavigate?(): void }): ReactNode {
  const params = useOrganizationParams();
  const navigation = useNavigation();
  const waiting = useWaitingCount();
  return (
    <div className="flex h-full flex-col gap-3 p-3">
      <div className="px-1 pt-1">
        <Logo />
      </div>
      <button
        type="button"
        onClick={onSearch}
        aria-keyshortcuts="Control+K Meta+K"
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-md border bg-raised pr-1.5 pl-2 text-muted shadow-xs hover:text-ink max-sm:h-11"
      >
        <Search />
        Search
        <Kbd className="ml-auto">{modifierKey} K</Kbd>
      </button>
      <nav aria-label="Main" className="-mx-3 flex flex-1 flex-col gap-2 overflow-y-auto px-3 py-1">
        {navigation.map((group) => (
          <div key={group.title} className="flex flex-col gap-px">
            <p className="px-2 pb-0.5 text-muted text-xs">{group.title}</p>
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
        <Link to="/reference" className={`${item} mt-auto`}>
          <BookOpen />
          API reference
        </Link>
      </nav>
      <div className="-mx-3 -mt-3 -mb-1 border-t px-3 pt-2">
        <AccountMenu />
      </div>
    </div>
  );
}
