import { Tabs as BaseTabs } from "@base-ui/react/tabs";
import type { ReactNode } from "react";

const looks = {
  line: {
    list: "flex flex-wrap gap-x-5 border-b max-sm:gap-x-4",
    tab: "-mb-px flex h-9 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 font-medium text-muted hover:text-ink data-active:border-ink data-active:text-ink max-sm:h-11",
  },
  pill: {
    list: "flex shrink-0 rounded-md bg-hover p-0.5",
    tab: "h-6 whitespace-nowrap rounded px-2.5 font-medium text-muted text-xs hover:text-ink data-active:bg-page data-active:text-ink data-active:shadow-xs max-sm:h-10",
  },
};

type Props<Id extends string> = {
  label: string;
  /** `short` takes the place of the label on a phone. */
  tabs: readonly { id: Id; label: string; short?: string; count?: number }[];
  value: Id;
  onChange(id: NoInfer<Id>): void;
  /** With a heading, the tabs become a small switch beside it. */
  heading?: ReactNode;
  /** The content of the open tab. */
  children: ReactNode;
};

export function Tabs<Id extends string>({ label, tabs, value, onChange, heading, children }: Props<Id>): ReactNode {
  const look = heading ? looks.pill : looks.line;
  return (
    <BaseTabs.Root value={value} onValueChange={onChange} className="flex min-w-0 flex-col gap-4">
      <div className={heading ? "flex items-center justify-between gap-3" : undefined}>
        {heading}
        <BaseTabs.List aria-label={label} className={look.list}>
          {tabs.map((tab) => (
            <BaseTabs.Tab key={tab.id} value={tab.id} className={look.tab}>
              <span className={tab.short && "max-sm:hidden"}>{tab.label}</span>
              {tab.short && <span className="sm:hidden">{tab.short}</span>}
              {tab.count !== undefined && (
                <span className="rounded-full bg-hover px-1.5 text-muted text-xs/4.5 tabular-nums max-sm:hidden">
                  {tab.count}
                </span>
              )}
            </BaseTabs.Tab>
          ))}
        </BaseTabs.List>
      </div>
      <BaseTabs.Panel key={value} value={value} tabIndex={-1} className="flex min-w-0 flex-col gap-4 outline-none">
        {children}
      </BaseTabs.Panel>
    </BaseTabs.Root>
  );
}
