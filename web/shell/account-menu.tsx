import { Menu } from "@base-ui/react/menu";
import { Link } from "@tanstack/react-router";
import { Building, Check, ChevronsUpDown, LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { signOut, useMe, useOrganizationParams } from "../accounts/queries.ts";
import { Avatar } from "../ui/avatar.tsx";
import { useAccountPages } from "./navigation.ts";
import { setTheme, themes, useTheme } from "./theme.ts";

const item =
  "flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 outline-none data-highlighted:bg-hover max-sm:h-11";
const heading = "px-2 py-1.5 text-muted text-xs";
const separator = "-mx-1 my-1 border-t";

export function AccountMenu({ onNavigate }: { onNavigate?(): void }): ReactNode {
  const { user, organization, organizations } = useMe();
  const params = useOrganizationParams();
  const pages = useAccountPages();
  const theme = useTheme();
  const others = organizations.filter(({ id }) => id !== organization.id);

  return (
    <Menu.Root>
      <Menu.Trigger className="flex w-full items-center gap-2.5 rounded-md px-1.5 py-1.5 text-left hover:bg-hover">
        <Avatar name={user.name} />
        <span className="min-w-0 flex-1">
          <span className="sr-only">Account: </span>
          <span className="block truncate font-medium">{user.name}</span>
          <span className="block truncate text-muted text-xs">{organization.name}</span>
        </span>
        <ChevronsUpDown className="text-muted" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner side="top" align="start" sideOffset={6}>
          <Menu.Popup className="floating w-(--anchor-width) min-w-52 rounded-lg p-1">
            {pages.map(({ label, icon: Icon, to }) => (
              <Menu.LinkItem
                key={to}
                closeOnClick
                onClick={onNavigate}
                render={<Link to={to} params={params} />}
                className={item}
              >
                <Icon className="text-muted" />
                {label}
              </Menu.LinkItem>
            ))}
            <Menu.Separator className={separator} />
            <Menu.RadioGroup value={theme} onValueChange={setTheme}>
              <Menu.GroupLabel className={heading}>Theme</Menu.GroupLabel>
              {themes.map(({ id, label, icon: Icon }) => (
                <Menu.RadioItem key={id} value={id} className={item}>
                  <Icon className="text-muted" />
                  {label}
                  <Menu.RadioItemIndicator className="ml-auto">
                    <Check />
                  </Menu.RadioItemIndicator>
                </Menu.RadioItem>
              ))}
            </Menu.RadioGroup>
            {others.length > 0 && (
              <Menu.Group>
                <Menu.Separator className={separator} />
                <Menu.GroupLabel className={heading}>Switch organization</Menu.GroupLabel>
                {others.map(({ id, name }) => (
                  // A plain link: the new document starts with an empty cache.
                  <Menu.LinkItem key={id} href={`/o/${id}`} className={item}>
                    <Building className="text-muted" />
                    <span className="truncate">{name}</span>
                  </Menu.LinkItem>
                ))}
              </Menu.Group>
            )}
            <Menu.Separator className={separator} />
            <Menu.Group>
              <Menu.GroupLabel className={`${heading} truncate`}>{user.email}</Menu.GroupLabel>
              <Menu.Item onClick={signOut} className={item}>
                <LogOut className="text-muted" />
                Sign out
              </Menu.Item>
            </Menu.Group>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
