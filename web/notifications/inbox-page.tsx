import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { CheckCheck, Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { useIsAdmin } from "../organization/roles.tsx";
import { GoTo } from "../shell/go-to.tsx";
import { Button, buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { toastError } from "../ui/toast.tsx";
import { NotificationRow } from "./notification-row.tsx";
import { markAllRead, useInbox, useUnreadCount } from "./queries.ts";

const from = "/o/$organizationId/inbox";

function Notifications({ onlyUnread }: { onlyUnread: boolean }): ReactNode {
  const query = useInbox(onlyUnread);
  const nextStep = useIsAdmin() ? (
    <GoTo to="/o/$organizationId/settings/webhooks">Get them by webhook too</GoTo>
  ) : (
    <GoTo to="/o/$organizationId/settings/servers" />
  );
  const empty = onlyUnread ? (
    <EmptyState
      icon={CheckCheck}
      title="Nothing unread"
      action={
        <Link from={from} search={{}} replace className={buttonClass()}>
          Show all
        </Link>
      }
    >
      New notifications appear here as they happen.
    </EmptyState>
  ) : (
    <EmptyState icon={Inbox} title="No notifications yet" action={nextStep}>
      You hear when a server that you look after fails, recovers or changes its tools, and when a login or an API key of
      yours expires.
    </EmptyState>
  );
  return (
    <QueryView query={query}>
      {(notifications) =>
        notifications.length === 0 ? (
          empty
        ) : (
          <>
            <ul aria-label="Notifications" className="panel divide-y overflow-hidden">
              {notifications.map((notification) => (
                <NotificationRow key={notification.id} notification={notification} />
              ))}
            </ul>
            <LoadMore query={query}>Show older notifications</LoadMore>
          </>
        )
      }
    </QueryView>
  );
}

export function InboxPage(): ReactNode {
  const onlyUnread = useSearch({ from }).tab === "unread";
  const navigate = useNavigate({ from });
  const count = useUnreadCount();
  const markAll = useMutation({ mutationFn: markAllRead, onError: toastError });
  return (
    <Page
      title="Inbox"
      description="Calls to approve, and what happened to your servers, logins and keys, in the last 90 days."
      actions={
        <Button icon={CheckCheck} disabled={count === 0} pending={markAll.isPending} onClick={() => markAll.mutate()}>
          Mark all as read
        </Button>
      }
    >
      <Tabs
        label="Notifications to show"
        tabs={[
          { id: "all", label: "All" },
          { id: "unread", label: "Unread", count },
        ]}
        value={onlyUnread ? "unread" : "all"}
        onChange={(tab) => navigate({ search: tab === "all" ? {} : { tab }, replace: true })}
      >
        <Notifications onlyUnread={onlyUnread} />
      </Tabs>
    </Page>
  );
}
