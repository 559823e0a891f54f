import { useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useSearchState } from "../../lib/use-search-state.ts";
import { BackLink, RecordNotFound } from "../../shell/back-link.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { AdminsOnly } from "./admins-only.tsx";
import { DeliveryLog } from "./delivery-log.tsx";
import { describeKinds, formats } from "./labels.ts";
import { useWebhooks, type Webhook } from "./queries.ts";
import { TestButton, WebhookToggle } from "./webhook-controls.tsx";
import { WebhookSettings } from "./webhook-settings.tsx";

const from = "/o/$organizationId/settings/webhooks/$webhookId";
const tabs = [
  { id: "deliveries", label: "Deliveries" },
  { id: "settings", label: "Settings" },
] as const;

function Trouble({ webhook: { enabled, problem, lastAttempt } }: { webhook: Webhook }): ReactNode {
  if (problem !== null) return <Notice tone="bad">{problem} Check its URL, and switch it on again.</Notice>;
  if (!enabled) return <Notice>This webhook is switched off. What happens meanwhile is not sent later.</Notice>;
  if (!lastAttempt?.error) return null;
  return (
    <Notice tone="bad" title="The last attempt failed">
      {lastAttempt.error}
    </Notice>
  );
}

function OneWebhook(): ReactNode {
  const { webhookId } = useParams({ from });
  const [search, go] = useSearchState(from);
  const tab = search.tab === "settings" ? "settings" : "deliveries";
  const query = useWebhooks();
  const webhook = query.data?.find(({ id }) => id === webhookId);

  return (
    <Page
      title={webhook?.name ?? "Webhook"}
      description={webhook && [webhook.origin, formats[webhook.format].label, describeKinds(webhook)].join(" · ")}
      actions={
        webhook && (
          <>
            <span className="mr-2 flex items-center gap-2 text-muted">
              <WebhookToggle webhook={webhook} />
              Enabled
            </span>
            <TestButton webhook={webhook} />
          </>
        )
      }
      back={<BackLink to="/o/$organizationId/settings/webhooks" />}
    >
      <QueryView query={query}>
        {() =>
          webhook === undefined ? (
            <RecordNotFound title="Webhook not found" list="/o/$organizationId/settings/webhooks">
              It may have been deleted.
            </RecordNotFound>
          ) : (
            <>
              <Trouble webhook={webhook} />
              <Tabs label="Webhook" tabs={tabs} value={tab} onChange={(tab) => go({ tab })}>
                {tab === "settings" ? <WebhookSettings webhook={webhook} /> : <DeliveryLog webhook={webhook} />}
              </Tabs>
            </>
          )
        }
      </QueryView>
    </Page>
  );
}

export function WebhookPage(): ReactNode {
  return (
    <AdminsOnly>
      <OneWebhook />
    </AdminsOnly>
  );
}
