import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useIsAdmin } from "../../organization/roles.tsx";
import { GoTo } from "../../shell/go-to.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Page } from "../../ui/page.tsx";

export function AdminsOnly({ children }: { children: ReactNode }): ReactNode {
  if (useIsAdmin()) return children;
  return (
    <Page title="Webhooks">
      <EmptyState icon={Webhook} title="For admins only" action={<GoTo to="/o/$organizationId/inbox" />}>
        You hear of your own servers, logins and keys in your inbox.
      </EmptyState>
    </Page>
  );
}
