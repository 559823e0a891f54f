import { type ReactNode, useState } from "react";
import { useMe } from "../../accounts/queries.ts";
import { fieldError } from "../../api/errors.ts";
import { Button } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { TextField } from "../../ui/field.tsx";
import { Form, FormError } from "../../ui/form.tsx";
import { LookalikeWarnings } from "../credentials/lookalike-warnings.tsx";
import type { NewServer, useCreateServer } from "../mutations.ts";
import { useServerPolicy } from "../policy.ts";
import { ProtectionField } from "../protection-field.tsx";
import { type Server, useServers } from "../queries.ts";
import { SharingField } from "../sharing-field.tsx";

// What all ways to add one server have in common.

export type Adding = { onCreated(server: Server): void };

/** The name follows its suggestion until it is typed. */
export function useName(suggest: (taken: string[]) => string): [string, (name: string) => void] {
  const taken = useServers().data?.map((server) => server.name) ?? [];
  const [typed, setTyped] = useState<string>();
  return [typed ?? suggest(taken), setTyped];
}

type NameProps = { value: string; onValue(name: string): void; error: Error | null };

export function NameField({ value, onValue, error }: NameProps): ReactNode {
  return (
    <>
      <TextField
        label="Name"
        hint={
          <>
            Clients see its tools as <code>{value || "name"}__tool</code>. It cannot be changed later.
          </>
        }
        required
        maxLength={24}
        value={value}
        onValue={onValue}
        error={fieldError(error, "name")}
      />
      <LookalikeWarnings fields={{ name: value }} advice="Choose another name, and enter the secret as a credential." />
    </>
  );
}

type Props = Adding & {
  create: ReturnType<typeof useCreateServer>;
  record: NewServer;
  action?: string;
  /** The fields that show their own errors: among the children, and among `more`. */
  fields: string[];
  moreFields?: string[];
  /** Goes under "More options". */
  more?: ReactNode;
  children: ReactNode;
};

export function NewServerForm(props: Props): ReactNode {
  const { create, record, action = "Connect", fields, moreFields = [], more, onCreated, children } = props;
  const { member } = useMe();
  const defaultSharing = useServerPolicy().mayShare ? "organization" : "private";
  const [sharing, setSharing] = useState<Server["sharing"]>();
  const [protection, setProtection] = useState<Server["protection"]>("external");

  return (
    <Form onSubmit={() => create.mutate({ ...record, sharing, protection }, { onSuccess: onCreated })}>
      {children}
      <Disclosure title="More options" open={moreFields.some((field) => fieldError(create.error, field)) || undefined}>
        {more}
        <SharingField ownerId={member.id} value={sharing ?? defaultSharing} onValue={setSharing} />
        <ProtectionField value={protection} onValue={setProtection} />
      </Disclosure>
      <FormError error={create.error} fields={["name", ...fields, ...moreFields]} />
      <DialogActions>
        <DialogClose />
        <Button type="submit" variant="primary" pending={create.isPending}>
          {create.isPending ? "Testing…" : action}
        </Button>
      </DialogActions>
    </Form>
  );
}
