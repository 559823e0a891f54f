import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import { Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { matches } from "../lib/matches.ts";
import { Backdrop } from "../ui/dialog.tsx";
import { type Command, type CommandGroup, useCommands } from "./commands.ts";
import { useRecordCommands } from "./record-commands.ts";

const SHOWN_PER_GROUP = 10;

/** Those whose name is exactly what was typed come first, however many others contain it. */
function search(commands: Command[], query: string): Command[] {
  const wanted = query.trim().toLowerCase();
  if (wanted === "") return commands;
  const { exact = [], partial = [] } = Object.groupBy(
    commands.filter(({ label, detail }) => matches(wanted, label, detail)),
    ({ label }) => (label.toLowerCase() === wanted ? "exact" : "partial"),
  );
  return [...exact, ...partial].slice(0, SHOWN_PER_GROUP);
}

function Commands({ onDone }: { onDone(): void }): ReactNode {
  const [query, setQuery] = useState("");
  const records = useRecordCommands(query.trim() !== "");
  const groups = [...useCommands(), ...records.groups]
    .map(({ title, items }) => ({ title, items: search(items, query) }))
    .filter(({ items }) => items.length > 0);

  return (
    <Autocomplete.Root
      open
      inline
      keepHighlight
      autoHighlight="always"
      items={groups}
      filter={null}
      value={query}
      onValueChange={(value, { reason }) => reason === "item-press" || setQuery(value)}
    >
      <div className="flex items-center gap-2.5 border-b pr-3 pl-4">
        <Search className="text-muted" />
        <Autocomplete.Input
          aria-label="Search pages, records and actions"
          placeholder="Search pages, servers, agents, tools and actions…"
          className="h-12 min-w-0 flex-1 text-md outline-none placeholder:text-muted max-sm:text-base"
        />
        <Dialog.Close aria-label="Esc to close" className="h-6 rounded border px-1.5 text-muted text-xs">
          Esc
        </Dialog.Close>
      </div>
      <Autocomplete.Empty>
        <p className="px-4 py-10 text-center text-muted">
          {records.isLoading ? "Searching…" : `Nothing matches “${query}”.`}
        </p>
      </Autocomplete.Empty>
      <Autocomplete.List
        aria-label="Commands"
        className="max-h-[min(26rem,60dvh)] scroll-py-2 overflow-y-auto p-1.5 empty:p-0"
      >
        {(group: CommandGroup) => (
          <Autocomplete.Group key={group.title} items={group.items}>
            <Autocomplete.GroupLabel className="px-2.5 pt-2 pb-1 text-muted text-xs">
              {group.title}
            </Autocomplete.GroupLabel>
            <Autocomplete.Collection>
              {(command: Command) => (
                <Autocomplete.Item
                  key={command.id ?? command.label}
                  value={command}
                  onClick={() => {
                    onDone();
                    command.run();
                  }}
                  className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-highlighted:bg-hover max-sm:h-11"
                >
                  <command.icon className="text-muted" />
                  <span className="truncate">{command.label}</span>
                  <span className="ml-auto max-w-1/2 shrink-0 truncate font-mono text-muted text-xs">
                    {command.detail}
                  </span>
                </Autocomplete.Item>
              )}
            </Autocomplete.Collection>
          </Autocomplete.Group>
        )}
      </Autocomplete.List>
    </Autocomplete.Root>
  );
}

export function CommandPalette({
  open,
  onOpenChange,
}: {
  open: boolean;
  onOpenChange(open: boolean): void;
}): ReactNode {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      onOpenChange(!open);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [open, onOpenChange]);

  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Backdrop />
        <Dialog.Viewport className="fixed inset-0 flex items-start justify-center p-3 sm:pt-[14vh]">
          <Dialog.Popup aria-label="Command palette" className="floating w-full max-w-xl overflow-hidden rounded-xl">
            <Commands onDone={() => onOpenChange(false)} />
          </Dialog.Popup>
        </Dialog.Viewport>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
