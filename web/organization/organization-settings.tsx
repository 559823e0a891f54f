import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { InferRequestType } from "hono/client";
import { type ReactNode, useState } from "react";
import { limits } from "../../workers/platform/limits.ts";
import { api, unwrap } from "../api/client.ts";
import { fieldError } from "../api/errors.ts";
import { TextField } from "../ui/field.tsx";
import { Form, FormError, SaveButton } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { SwitchRow } from "../ui/switch.tsx";
import { toast } from "../ui/toast.tsx";
import { type Organization, useRefreshAll } from "./queries.ts";
import { useIsAdmin } from "./roles.tsx";

type Change = InferRequestType<typeof api.organization.$put>["json"];

const policies = [
  {
    key: "onlyAdminsAdd",
    label: "Only admins add servers",
    effect: "Members use the servers that are shared with them.",
  },
  { key: "onlyAdminsShare", label: "Only admins share servers", effect: "A server that a member adds stays private." },
  {
    key: "onlyAdminsMarkSecure",
    label: "Only admins mark servers secure",
    effect: "A server that a member adds is external until an admin vouches for it.",
  },
] as const;

const retentions = [
  { key: "activityRetentionDays", label: "Days to keep calls", most: limits.maxActivityDays },
  { key: "auditRetentionDays", label: "Days to keep changes", most: limits.maxAuditDays },
] as const;

function useUpdateOrganization(): UseMutationResult<Organization, Error, Change> {
  const refreshAll = useRefreshAll();
  return useMutation({
    mutationFn: (json) => unwrap(api.organization.$put({ json })),
    onSuccess: () => refreshAll().then(() => toast("Settings saved")),
  });
}

export function NameForm({ organization }: { organization: Organization }): ReactNode {
  const isAdmin = useIsAdmin();
  const update = useUpdateOrganization();
  const [draft, setDraft] = useState<string>();
  const name = draft ?? organization.name;
  const edited = name !== organization.name;
  return (
    <Form className="max-w-xl" onSubmit={() => update.mutate({ name }, { onSuccess: () => setDraft(undefined) })}>
      <TextField
        label="Name"
        required
        readOnly={!isAdmin}
        value={name}
        onValue={setDraft}
        error={fieldError(update.error, "name")}
      />
      <FormError error={update.error} fields={["name"]} />
      {isAdmin && <SaveButton edited={edited} pending={update.isPending} />}
    </Form>
  );
}

export function Policies({ organization }: { organization: Organization }): ReactNode {
  const isAdmin = useIsAdmin();
  const update = useUpdateOrganization();
  const shown = { ...organization, ...(update.isPending && update.variables) };
  return (
    <div className="flex max-w-xl flex-col gap-4">
      <ul className="panel divide-y">
        {policies.map(({ key, label, effect }) => (
          <SwitchRow
            key={key}
            label={label}
            effect={effect}
            checked={shown[key]}
            disabled={!isAdmin}
            onChange={(checked) => update.mutate({ [key]: checked })}
          />
        ))}
      </ul>
      <FormError error={update.error} />
    </div>
  );
}

export function RetentionForm({ organization }: { organization: Organization }): ReactNode {
  const isAdmin = useIsAdmin();
  const update = useUpdateOrganization();
  const [draft, setDraft] = useState<Record<string, string>>({});
  const days = (key: (typeof retentions)[number]["key"]): number => Number(draft[key] ?? organization[key]);
  const edited = retentions.filter(({ key }) => days(key) !== organization[key]).map(({ key }) => key);
  const save = (): void =>
    update.mutate(Object.fromEntries(edited.map((key) => [key, days(key)])), { onSuccess: () => setDraft({}) });
  return (
    <Form className="max-w-xl" onSubmit={save}>
      <div className="grid gap-4 sm:grid-cols-2">
        {retentions.map(({ key, label, most }) => (
          <TextField
            key={key}
            label={label}
            hint={`From 1 to ${most}.`}
            type="number"
            min={1}
            max={most}
            required
            readOnly={!isAdmin}
            value={draft[key] ?? String(organization[key])}
            onValue={(value) => setDraft({ ...draft, [key]: value })}
            error={fieldError(update.error, key)}
          />
        ))}
      </div>
      {edited.some((key) => days(key) > 0 && days(key) < organization[key]) && (
        <Notice tone="warn">Saving deletes the older entries for good. Export them first if you need them.</Notice>
      )}
      <FormError error={update.error} fields={retentions.map(({ key }) => key)} />
      {isAdmin && <SaveButton edited={edited.length > 0} pending={update.isPending} />}
    </Form>
  );
}
