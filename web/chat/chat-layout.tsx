import { Link } from "@tanstack/react-router";
import { History, SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { buttonClass, IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { useDocumentTitle } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { useChats } from "./queries.ts";
import { useDialog } from "./use-dialog.ts";

export const UNTITLED = "Untitled chat";
/** What the turns and the composer line up in. */
export const columnClass = "mx-auto w-full max-w-3xl px-4 md:px-6";

function ChatList(): ReactNode {
  const params = useOrganizationParams();
  const query = useChats();
  return (
    <nav aria-label="Chats" className="flex flex-col gap-2">
      <Link to="/o/$organizationId/chat" params={params} activeOptions={{ exact: true }} className={buttonClass()}>
        <SquarePen />
        New chat
      </Link>
      <QueryView query={query} skeleton={<Skeleton className="h-12" />}>
        {(chats) =>
          chats.length === 0 ? (
            <p className="px-2 py-4 text-center text-muted">Your chats will be listed here. Only you can see them.</p>
          ) : (
            <ul className="flex flex-col gap-0.5">
              {chats.map(({ id, title, agentName, activeAt }) => (
                <li key={id}>
                  <Link
                    to="/o/$organizationId/chat/$chatId"
                    params={{ ...params, chatId: id }}
                    className="block rounded-md px-2.5 py-1.5 hover:bg-hover/60 aria-[current=page]:bg-hover"
                  >
                    <span className="block truncate font-medium">{title ?? UNTITLED}</span>
                    <span className="block truncate text-muted text-xs/4.5">
                      <RelativeTime value={activeAt} />
                      {agentName && ` · ${agentName}`}
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </QueryView>
      <LoadMore query={query}>Older chats</LoadMore>
    </nav>
  );
}

type Props = { title: string; actions?: ReactNode; children: ReactNode };

/** It fills the window, so that the composer stays in view and only the turns scroll. */
export function ChatLayout({ title, actions, children }: Props): ReactNode {
  const dialog = useDialog();
  useDocumentTitle(title);
  return (
    <div className="flex h-[calc(100dvh-3.25rem)] md:h-dvh">
      <div className="w-60 shrink-0 overflow-y-auto border-r p-2.5 max-lg:hidden">
        <ChatList />
      </div>
      <div className="flex min-w-0 flex-1 flex-col">
        <div className="flex h-13 shrink-0 items-center border-b pr-1.5 pl-4 md:pr-3 md:pl-6">
          <h1 className="flex-1 truncate font-semibold text-md">{title}</h1>
          <IconButton icon={History} label="Your chats" className="lg:hidden" onClick={() => dialog.open("chats")} />
          {actions}
        </div>
        {children}
      </div>
      <Dialog open={dialog.isOpen("chats")} onClose={dialog.close} title="Your chats">
        <ChatList />
      </Dialog>
    </div>
  );
}
