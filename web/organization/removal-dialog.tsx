import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useMe } from "../accounts/queries.ts";
import { api, unwrap } from "../api/client.ts";
import { hasStatus } from "../api/errors.ts";
import { count } from "../lib/format.ts";
import { Dialog, DialogActions, DialogClose } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { SelectField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { toast } from "../ui/toast.tsx";
import { type Member, type RemovalPreview, useMembers, useRefreshAll, useRemovalPreview } from "./queries.ts";
import { secretLabel } from "./secret-label.ts";

type Props = { member: Pick<Member, "id" | "name" | "email">; onClose(): void };
type Item = { key: string; name: string; detail: string };

function Inventory({ title, items, children }: { title: string; items: Item[]; children?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul aria-label={title} tabIndex={0} className="max-h-40 divide-y overflow-y-auto rounded-md border">
        {items.map(({ key, name, detail }) => (
          <li key={key} className="flex items-baseline justify-between gap-4 px-3 py-1.5">
            <code className="min-w-0">{name}</code>
            <span className="min-w-0 text-right text-muted first-letter:uppercase">{detail}</span>
          </li>
        ))}
      </ul>
      {children && <p className="text-muted text-xs/4.5">{children}</p>}
    </div>
  );
}

function RemovalForm({ preview, onClose }: { preview: RemovalPreview; onClose(): void }): ReactNode {
  const { member, records, secrets } = preview;
  const isLeaving = useMe().member.id === member.id;
  const refreshAll = useRefreshAll();
  const candidates = useMembers().data?.filter(({ id }) => id !== member.id) ?? [preview.successor];
  const [successor, setSuccessor] = useState(preview.successor.id);
  const remove = useMutation({
    mutationFn: () => unwrap(api.members[":id"].$delete({ param: { id: member.id }, query: { successor } })),
    async onSuccess() {
      // A new document, so that nothing of the organization stays in memory.
      if (isLeaving) return location.assign("/");
      onClose();
      toast(`Removed ${member.name}`);
      await refreshAll();
    },
  });

  return (
    <DialogForm
      action={isLeaving ? "Leave organization" : "Remove member"}
      variant="danger"
      change={remove}
      onSubmit={remove.mutate}
    >
      {records.length > 0 && (
        <>
          <Inventory
            title={`${count(records.length, "record")} to hand over`}
            items={records.map(({ id, name, kind }) => ({ key: id, name, detail: kind }))}
          />
          <SelectField label="Successor" hint="Becomes their owner." value={successor} onValue={setSuccessor}>
            {candidates.map(({ id, name, email }) => (
              <option key={id} value={id}>
                {name} ({email})
              </option>
            ))}
          </SelectField>
        </>
      )}
      {secrets.length > 0 && (
        <Inventory
          title={`${count(secrets.length, "secret")} to rotate`}
          items={secrets.map(({ recordId, recordName, field }) => ({
            key: `${recordId} ${field}`,
            name: recordName,
            detail: secretLabel(field),
          }))}
        >
          {isLeaving ? "You" : member.name} entered these. They go on working, and admins see them on the Members page
          until each is replaced.
        </Inventory>
      )}
      {records.length + secrets.length === 0 && (
        <Notice>There is nothing to hand over, and no secret to rotate.</Notice>
      )}
    </DialogForm>
  );
}

function Removal({ member, onClose }: Props): ReactNode {
  const query = useRemovalPreview(member.id);
  if (!hasStatus(query.error, 409)) {
    return <QueryView query={query}>{(preview) => <RemovalForm preview={preview} onClose={onClose} />}</QueryView>;
  }
  return (
    <>
      <Notice tone="warn">{query.error?.message}</Notice>
      <DialogActions>
        <DialogClose />
      </DialogActions>
    </>
  );
}

/** Removes a member or, if the member is the caller, leaves. */
export function RemovalDialog({ open, member, onClose }: Props & { open: boolean }): ReactNode {
  const me = useMe();
  const access = "sign-ins, API keys, connected clients and logins to servers end at once, and workspaces are deleted";
  const ownAccount =
    me.organizations.length > 1 ? "" : " If you belong to no other organization, your account is deleted.";
  const [title, description] =
    me.member.id === member.id
      ? [`Leave ${me.organization.name}?`, `Your ${access}.${ownAccount}`]
      : [`Remove ${member.name}?`, `${member.email} loses all access to ${me.organization.name}. Their ${access}.`];
  return (
    <Dialog open={open} onClose={onClose} title={title} description={description}>
      <Removal member={member} onClose={onClose} />
    </Dialog>
  );
}
