import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { duration } from "../../lib/format.ts";
import { Status } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Switch } from "../../ui/switch.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { testWebhook, updateWebhook, type Webhook } from "./queries.ts";

export function WebhookStatus({ webhook: { enabled, problem, lastAttempt } }: { webhook: Webhook }): ReactNode {
  if (problem !== null) return <Status tone="bad">Gone</Status>;
  if (!enabled) return <Status tone="neutral">Off</Status>;
  if (lastAttempt === null) return <Status tone="neutral">Nothing sent yet</Status>;
  return lastAttempt.error === null ? <Status tone="good">Delivering</Status> : <Status tone="bad">Failing</Status>;
}

export function WebhookToggle({ webhook: { id, name, enabled } }: { webhook: Webhook }): ReactNode {
  const toggle = useMutation({ mutationFn: (enabled: boolean) => updateWebhook(id, { enabled }), onError: toastError });
  return (
    <Switch label={`Enable ${name}`} checked={toggle.isPending ? toggle.variables : enabled} onChange={toggle.mutate} />
  );
}

export function TestButton({ webhook: { id, name }, label }: { webhook: Webhook; label?: string }): ReactNode {
  const test = useMutation({
    mutationFn: () => testWebhook(id),
    onSuccess({ attempts: [attempt] }) {
      if (attempt?.error) toastError(new Error(`The test of ${name} failed. ${attempt.error}`));
      else if (attempt) toast(`${name} answered ${attempt.status} in ${duration(attempt.durationMs)}`);
    },
    onError: toastError,
  });
  return (
    <Button icon={Send} aria-label={label ?? `Test ${name}`} pending={test.isPending} onClick={() => test.mutate()}>
      {label ?? "Test"}
    </Button>
  );
}
