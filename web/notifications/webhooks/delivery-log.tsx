import { useMutation } from "@tanstack/react-query";
import { ChevronRight, RotateCw, Send } from "lucide-react";
import type { ReactNode } from "react";
import { HEADLINES } from "../../../workers/notifications/kinds.ts";
import { count, duration, timeFormats } from "../../lib/format.ts";
import { Status } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { LoadMore } from "../../ui/load-more.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { RelativeTime } from "../../ui/relative-time.tsx";
import { toastError } from "../../ui/toast.tsx";
import { type Delivery, redeliver, useDeliveries, type Webhook } from "./queries.ts";
import { TestButton } from "./webhook-controls.tsx";

type Props = { webhook: Webhook; delivery: Delivery };

function DeliveryStatus({ delivery: { state, attempts } }: Pick<Props, "delivery">): ReactNode {
  if (state === "delivered") return <Status tone="good">Delivered</Status>;
  if (state === "failed") return <Status tone="bad">Failed</Status>;
  return attempts.at(-1)?.error ? <Status tone="warn">Retrying</Status> : <Status tone="neutral">Queued</Status>;
}

function DeliveryDetails({ webhook, delivery }: Props): ReactNode {
  const { id, message, attempts, nextAttemptAt } = delivery;
  const again = useMutation({ mutationFn: () => redeliver(webhook.id, id), onError: toastError });
  return (
    <div className="flex flex-col gap-3 px-4 pt-2 pb-4">
      <Facts>
        <Fact label="Message">{message}</Fact>
        <Fact label="webhook-id" code>
          {id}
        </Fact>
        {attempts.map(({ at, status, durationMs, error }, index) => (
          <Fact key={at} label={`Attempt ${index + 1}`}>
            <p>{error ?? `The receiver answered ${status}.`}</p>
            <p className="text-muted text-xs/4.5">
              {timeFormats.dayAndSecond.format(new Date(at))} · {duration(durationMs)}
            </p>
          </Fact>
        ))}
        <Fact label="Next attempt">{nextAttemptAt && timeFormats.dayAndSecond.format(new Date(nextAttemptAt))}</Fact>
      </Facts>
      <Button
        icon={RotateCw}
        className="self-start"
        disabled={!webhook.enabled}
        pending={again.isPending}
        onClick={() => again.mutate()}
      >
        {nextAttemptAt ? "Try now" : "Send again"}
      </Button>
    </div>
  );
}

function DeliveryRow({ webhook, delivery }: Props): ReactNode {
  const { type, serverName, attempts, createdAt } = delivery;
  return (
    <li>
      <details className="group/delivery">
        <summary className="flex min-h-11 list-none flex-wrap items-center gap-x-4 gap-y-1 px-4 py-2 -outline-offset-2 hover:bg-hover/50">
          <span className="flex min-w-0 flex-1 items-center gap-2 max-md:basis-full">
            <ChevronRight className="size-3.5 text-muted group-open/delivery:rotate-90" />
            <span className="whitespace-nowrap font-medium">{HEADLINES[type]}</span>
            <code className="truncate text-xs">{serverName}</code>
          </span>
          <span className="max-md:pl-5 md:w-24">
            <DeliveryStatus delivery={delivery} />
          </span>
          <span className="text-muted md:w-22">{count(attempts.length, "attempt")}</span>
          <span className="text-muted md:w-28 md:text-right">
            <RelativeTime value={createdAt} />
          </span>
        </summary>
        <DeliveryDetails webhook={webhook} delivery={delivery} />
      </details>
    </li>
  );
}

export function DeliveryLog({ webhook }: Pick<Props, "webhook">): ReactNode {
  const query = useDeliveries(webhook.id);
  return (
    <QueryView query={query}>
      {(deliveries) =>
        deliveries.length === 0 ? (
          <EmptyState
            icon={Send}
            title="No deliveries yet"
            action={<TestButton webhook={webhook} label="Send a test" />}
          >
            Each is listed here for 30 days, with the receiver's answers.
          </EmptyState>
        ) : (
          <>
            <ul aria-label="Deliveries" className="panel divide-y overflow-hidden">
              {deliveries.map((delivery) => (
                <DeliveryRow key={delivery.id} webhook={webhook} delivery={delivery} />
              ))}
            </ul>
            <LoadMore query={query}>Show older deliveries</LoadMore>
          </>
        )
      }
    </QueryView>
  );
}
