import { useRouter } from "@tanstack/react-router";
import { Check, Mail } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { HEADLINES } from "../../workers/notifications/kinds.ts";
import { cx } from "../lib/cx.ts";
import { Badge, Status, type Tone } from "../ui/badge.tsx";
import { buttonClass, IconButton } from "../ui/button.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { toastError } from "../ui/toast.tsx";
import { type Notification, setRead } from "./queries.ts";

const looks: Record<Notification["kind"], { tone: Tone; action: string }> = {
  "server.failed": { tone: "bad", action: "See why" },
  "server.recovered": { tone: "good", action: "Open" },
  "server.flapping": { tone: "warn", action: "See why" },
  "tools.changed": { tone: "warn", action: "Review" },
  "login.expired": { tone: "bad", action: "Log in" },
  "login.expiring": { tone: "warn", action: "Log in" },
  "key.expired": { tone: "bad", action: "Create key" },
  "approval.requested": { tone: "warn", action: "Review" },
  "execution.waiting": { tone: "warn", action: "Open" },
  "key.expiring": { tone: "warn", action: "Create key" },
  "webhook.failed": { tone: "bad", action: "See why" },
};

/** An `<li>`. Following its link marks it as read. */
export function NotificationRow({ notification }: { notification: Notification }): ReactNode {
  const { id, kind, serverName, message, link, read, createdAt } = notification;
  const { history } = useRouter();
  const { tone, action } = looks[kind];
  // Without the origin: the dashboard may be open under another spelling of it, which has the cookie.
  const path = link.slice(new URL(link).origin.length);
  const mark = (isRead: boolean): void => void setRead(id, isRead).catch(toastError);

  function follow(event: MouseEvent): void {
    if (!read) mark(true);
    if (!path.startsWith("/o/") || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    history.push(path);
  }

  return (
    <li className={cx("flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3", read && "bg-sunken")}>
      <div className="min-w-0 flex-1 basis-72">
        <p className="flex flex-wrap items-center gap-x-2">
          <Status tone={read ? "neutral" : tone}>
            <span className={cx("text-md", !read && "font-medium")}>{HEADLINES[kind]}</span>
          </Status>
          {serverName && <code className="text-xs">{serverName}</code>}
          <span className="text-muted text-xs">
            <RelativeTime value={createdAt} />
          </span>
          {!read && <Badge>New</Badge>}
        </p>
        <p className="mt-0.5 pl-4 text-muted">{message}</p>
      </div>
      <div className="flex gap-1 pl-4">
        <a href={path} onClick={follow} className={cx(buttonClass(), "min-w-24")}>
          {action}
        </a>
        <IconButton
          icon={read ? Mail : Check}
          label={read ? "Mark as unread" : "Mark as read"}
          onClick={() => mark(!read)}
        />
      </div>
    </li>
  );
}
