import { Menu } from "@base-ui/react/menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { iconButtonClass } from "./button.tsx";

export type Action = { label: string; icon: LucideIcon; offered: boolean; run(): void };

/** The "…" at the end of a row. Shows nothing when nothing is offered. */
export function ActionMenu({ label, actions }: { label: string; actions: Action[] }): ReactNode {
  const offered = actions.filter((action) => action.offered);
  if (offered.length === 0) return null;
  return (
    <Menu.Root>
      <Menu.Trigger aria-label={label} className={iconButtonClass}>
        <Ellipsis />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4}>
          <Menu.Popup className="floating min-w-48 rounded-lg p-1">
            {offered.map(({ label, icon: Icon, run }) => (
              <Menu.Item
                key={label}
                onClick={run}
                className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 outline-none data-highlighted:bg-hover max-sm:h-11"
              >
                <Icon className="text-muted" />
                {label}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
