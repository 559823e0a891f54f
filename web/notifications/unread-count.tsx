import type { ReactNode } from "react";
import { CountBadge } from "../ui/count-badge.tsx";
import { useUnreadCount } from "./queries.ts";

export function UnreadCount({ className }: { className: string }): ReactNode {
  return <CountBadge count={useUnreadCount()} meaning="unread" className={className} />;
}
