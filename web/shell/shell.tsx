import { Dialog } from "@base-ui/react/dialog";
import { Link, Outlet } from "@tanstack/react-router";
import { Inbox, Menu, Search, Stamp, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { followLiveUpdates } from "../api/live-updates.ts";
import { useWaitingCount } from "../approvals/queries.ts";
import { UnreadCount } from "../notifications/unread-count.tsx";
import { IconButton, iconButtonClass } from "../ui/button.tsx";
import { CountBadge } from "../ui/count-badge.tsx";
import { Backdrop } from "../ui/dialog.tsx";
import { Logo } from "../ui/logo.tsx";
import { CommandPalette } from "./command-palette.tsx";
import { FailedLoads } from "./failed-loads.tsx";
import { Sidebar } from "./sidebar.tsx";

export function Shell(): ReactNode {
  const [paletteOpen, setPaletteOpen] = useState(false);
  const [menuOpen, setMenuOpen] = useState(false);
  const params = useOrganizationParams();
  const waiting = useWaitingCount();
  useEffect(() => followLiveUpdates(params.organizationId), [params.organizationId]);
  function search(): void {
    setMenuOpen(false);
    setPaletteOpen(true);
  }

  return (
    <div className="min-h-dvh md:pl-58">
      <a
        href="#content"
        className="fixed top-2 left-2 z-20 -translate-y-16 rounded-md border bg-raised px-3 py-1.5 focus:translate-y-0"
      >
        Skip to content
      </a>
      <aside className="fixed inset-y-0 left-0 w-58 border-r bg-sunken max-md:hidden">
        <Sidebar onSearch={search} />
      </aside>
      <header className="sticky top-0 z-10 flex h-13 items-center border-b bg-page pr-1.5 pl-4 md:hidden">
        <div className="flex-1">
          <Logo />
        </div>
        {waiting > 0 && (
          <Link to="/o/$organizationId/approvals" params={params} className={`${iconButtonClass} relative`}>
            <Stamp />
            <span className="sr-only">Approvals</span>
            <CountBadge count={waiting} meaning="waiting" className="absolute -top-1 left-[55%] max-sm:top-0.5" />
          </Link>
        )}
        <Link to="/o/$organizationId/inbox" params={params} className={`${iconButtonClass} relative`}>
          <Inbox />
          <span className="sr-only">Inbox</span>
          <UnreadCount className="absolute -top-1 left-[55%] max-sm:top-0.5" />
        </Link>
        <IconButton icon={Search} label="Search" onClick={search} />
        <Dialog.Root open={menuOpen} onOpenChange={setMenuOpen}>
          <Dialog.Trigger aria-label="Menu" className={iconButtonClass}>
            <Menu />
          </Dialog.Trigger>
          <Dialog.Portal>
            <Backdrop />
            <Dialog.Popup
              aria-label="Menu"
              className="fixed inset-y-0 right-0 w-72 border-l bg-sunken outline-none motion-safe:duration-200 data-ending-style:translate-x-full data-starting-style:translate-x-full motion-safe:transition-transform"
            >
              <Dialog.Close aria-label="Close" className={`${iconButtonClass} absolute top-1.5 right-1.5`}>
                <X />
              </Dialog.Close>
              <Sidebar onSearch={search} onNavigate={() => setMenuOpen(false)} />
            </Dialog.Popup>
          </Dialog.Portal>
        </Dialog.Root>
      </header>
      <main id="content" tabIndex={-1} className="outline-none">
        <Outlet />
        <FailedLoads />
      </main>
      <CommandPalette open={paletteOpen} onOpenChange={setPaletteOpen} />
    </div>
  );
}
