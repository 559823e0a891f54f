import { Link } from "@tanstack/react-router";
import { Plus, Webhook as WebhookIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { useSearchState } from "../../lib/use-search-state.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { When } from "../../ui/relative-time.tsx";
import { Rows } from "../../ui/rows.tsx";
import { AddWebhook } from "./add-webhook.tsx";
import { AdminsOnly } from "./admins-only.tsx";
import { describeKinds, formats } from "./labels.ts";
import { useWebhooks, type Webhook } from "./queries.ts";
import { TestButton, WebhookStatus, WebhookToggle } from "./webhook-controls.tsx";

const from = "/o/$organizationId/settings/webhooks";
const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_9rem_8rem_8rem]";

function WebhookRow({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, name, origin, format, enabled, problem, lastAttempt } = webhook;
  const params = useOrganizationParams();
  const cause = enabled ? lastAttempt?.error : problem;
  return (
    <li className={`${grid} flex min-h-15 flex-wrap items-center gap-y-2 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full">
        <p className="flex items-center gap-2">
          <Link
            to="/o/$organizationId/settings/webhooks/$webhookId"
            params={{ ...params, webhookId: id }}
            className="truncate rounded-xs font-medium text-md hover:underline max-sm:-my-3 max-sm:py-3"
          >
            {name}
          </Link>
          <Badge>{formats[format].label}</Badge>
        </p>
        <p className="truncate text-muted text-xs/4.5">
          {origin} · {describeKinds(webhook)}
        </p>
        {cause && <p className="line-clamp-2 text-bad text-xs/4.5">{cause}</p>}
      </div>
      <p>
        <WebhookStatus webhook={webhook} />
      </p>
      <When label="Last attempt" value={lastAttempt?.at ?? null} />
      <div className="flex items-center justify-between gap-4 max-lg:w-full lg:justify-end">
        <TestButton webhook={webhook} />
        <WebhookToggle webhook={webhook} />
      </div>
    </li>
  );
}

function Webhooks(): ReactNode {
  const [{ dialog }, go] = useSearchState(from);
  const query = useWebhooks();
  const show = (dialog?: string): void => go({ dialog });
  const addButton = (
    <Button variant="primary" icon={Plus} onClick={() => show("add")}>
      Add webhook
    </Button>
  );
  return (
    <Page
      title="Webhooks"
      description="Tell a chat channel or a program when a server fails, recovers or changes its tools."
      actions={!query.isPending && query.data?.length !== 0 && addButton}
    >
      <QueryView query={query}>
        {(webhooks) =>
          webhooks.length === 0 ? (
            <EmptyState icon={WebhookIcon} title="No webhooks yet" action={addButton}>
              Hear of an outage with no dashboard open. Deliveries are signed, and retried for a day.
            </EmptyState>
          ) : (
            <Rows label="Webhooks" items={webhooks} columns={{ grid, titles: ["Webhook", "Status", "Last attempt"] }}>
              {(webhook) => <WebhookRow key={webhook.id} webhook={webhook} />}
            </Rows>
          )
        }
      </QueryView>
      <Dialog wide open={dialog === "add"} onClose={() => show()} title="Add a webhook">
        <AddWebhook />
      </Dialog>
    </Page>
  );
}

export function WebhooksPage(): ReactNode {
  return (
    <AdminsOnly>
      <Webhooks />
    </AdminsOnly>
  );
}
