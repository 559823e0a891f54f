import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { RotateCw, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMe, useOrganizationParams } from "../../accounts/queries.ts";
import { changedFields } from "../../lib/changed-fields.ts";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Fact } from "../../ui/facts.tsx";
import { Form, SaveButton } from "../../ui/form.tsx";
import { Section } from "../../ui/page.tsx";
import { toast } from "../../ui/toast.tsx";
import { describeKinds } from "./labels.ts";
import { NewSecret } from "./new-secret.tsx";
import { deleteWebhook, rotateSecret, updateWebhook, type Webhook, type WebhookWithSecret } from "./queries.ts";
import { type Draft, DraftFields } from "./webhook-fields.tsx";

type Props = { webhook: Webhook };

function SettingsForm({ webhook: { id, name, origin, format, kinds } }: Props): ReactNode {
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const stored: Draft = { name, url: "", format, kinds };
  const draft = { ...stored, ...edits };
  const changed = changedFields(stored, draft);
  const save = useMutation({
    mutationFn: () => updateWebhook(id, changed),
    onSuccess(saved) {
      setEdits({});
      toast(`Saved ${saved.name}`);
    },
  });
  return (
    <Form change={save} onSubmit={() => save.mutate()}>
      <DraftFields
        draft={draft}
        origin={origin}
        error={save.error}
        onChange={(change) => setEdits({ ...edits, ...change })}
      />
      <SaveButton edited={Object.keys(changed).length > 0 && draft.kinds?.length !== 0} pending={save.isPending} />
    </Form>
  );
}

function WebhookFacts({ webhook }: Props): ReactNode {
  return (
    <>
      <Fact label="Owner">{useMe().organization.name}</Fact>
      <Fact label="Receiver" code>
        {webhook.origin}
      </Fact>
      <Fact label="Told of">{describeKinds(webhook)}</Fact>
    </>
  );
}

function RotateSecret({ webhook }: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const [rotated, setRotated] = useState<WebhookWithSecret>();
  return (
    <>
      <Button icon={RotateCw} className="self-start" onClick={() => setAsking(true)}>
        Rotate secret
      </Button>
      <ConfirmDialog
        open={isAsking}
        onClose={() => setAsking(false)}
        title={`Rotate the signing secret of ${webhook.name}?`}
        facts={<WebhookFacts webhook={webhook} />}
        action="Rotate secret"
        onConfirm={() => rotateSecret(webhook.id).then(setRotated)}
      >
        The old secret signs beside the new one for a day. Give your receiver the new one before then.
      </ConfirmDialog>
      {rotated && !isAsking && (
        <Dialog open onClose={() => setRotated(undefined)} title="The new signing secret">
          <NewSecret webhook={rotated} />
        </Dialog>
      )}
    </>
  );
}

function DeleteWebhook({ webhook }: Props): ReactNode {
  const { id, name } = webhook;
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const [open, setOpen] = useState(false);
  async function confirm(): Promise<void> {
    await deleteWebhook(id);
    toast(`Deleted ${name}`);
    await navigate({ to: "/o/$organizationId/settings/webhooks", params, replace: true });
  }
  return (
    <>
      <Button icon={Trash} className="self-start text-bad" onClick={() => setOpen(true)}>
        Delete webhook
      </Button>
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title={`Delete ${name}?`}
        action="Delete webhook"
        facts={<WebhookFacts webhook={webhook} />}
        onConfirm={confirm}
      >
        Its pending deliveries are dropped, and so is its log.
      </ConfirmDialog>
    </>
  );
}

export function WebhookSettings({ webhook }: Props): ReactNode {
  return (
    <div>
      <Section title="Receiver" description="Pending deliveries are tried again as soon as you save.">
        <SettingsForm webhook={webhook} />
      </Section>
      <Section title="Signing secret" description="It is shown only once. If it is lost or has leaked, rotate it.">
        <RotateSecret webhook={webhook} />
      </Section>
      <Section title="Delete" description="To keep its log and its secret, switch it off instead.">
        <DeleteWebhook webhook={webhook} />
      </Section>
    </div>
  );
}
