import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { unwrap } from "../api/client.ts";
import { fieldError } from "../api/errors.ts";
import { DialogForm } from "../ui/dialog-form.tsx";
import { TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { SwitchRow } from "../ui/switch.tsx";
import { toast } from "../ui/toast.tsx";
import { type HostedOrganization, hostedApi, refreshHosted } from "./queries.ts";

export type FormProps = { organization: HostedOrganization; onClose(): void };

const wholeNumber = { type: "number", min: 0, step: 1, inputMode: "numeric", placeholder: "No limit" } as const;

function limitOf(text: string): number | null {
  return text === "" ? null : Number(text);
}

export function LimitsForm({ organization, onClose }: FormProps): ReactNode {
  const { id, name, runnerFixedBecause } = organization;
  const [servers, setServers] = useState(String(organization.serverLimit ?? ""));
  const [executions, setExecutions] = useState(String(organization.executionLimit ?? ""));
  const [hasRunner, setHasRunner] = useState(organization.hasRunner);
  const json = { serverLimit: limitOf(servers), executionLimit: limitOf(executions), hasRunner };
  const save = useMutation({
    mutationFn: () => unwrap(hostedApi.$put({ param: { id }, json })),
    async onSuccess() {
      await refreshHosted();
      toast(`Saved the limits of ${name}`);
      onClose();
    },
  });

  return (
    <DialogForm action="Save limits" change={save} fields={["serverLimit", "executionLimit"]} onSubmit={save.mutate}>
      <TextField
        {...wholeNumber}
        label="Servers"
        hint={`It has ${organization.serverCount}. A lower limit deletes none.`}
        value={servers}
        onValue={setServers}
        error={fieldError(save.error, "serverLimit")}
      />
      <TextField
        {...wholeNumber}
        label="Executions at a time"
        hint={`It has ${organization.executionCount} under way. Chats' turns, workflows' steps and children count too.`}
        value={executions}
        onValue={setExecutions}
        error={fieldError(save.error, "executionLimit")}
      />
      <ul className="panel">
        <SwitchRow
          label="Runner"
          effect={runnerFixedBecause ?? "A container in which its admins can run any code, on your Cloudflare bill."}
          checked={hasRunner}
          disabled={runnerFixedBecause !== null}
          onChange={setHasRunner}
        />
      </ul>
      {organization.hasRunner && !hasRunner && (
        <Notice tone="warn">Its container stops at once, with any call or command that is running in it.</Notice>
      )}
    </DialogForm>
  );
}
