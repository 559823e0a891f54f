import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { unwrap } from "../api/client.ts";
import { fieldError } from "../api/errors.ts";
import { DialogForm } from "../ui/dialog-form.tsx";
import { TextField } from "../ui/field.tsx";
import { toast } from "../ui/toast.tsx";
import type { FormProps } from "./limits-form.tsx";
import { hostedApi, refreshHosted } from "./queries.ts";

export function SuspendForm({ organization: { id, name }, onClose }: FormProps): ReactNode {
  const [reason, setReason] = useState("");
  const suspend = useMutation({
    mutationFn: () => unwrap(hostedApi.suspend.$post({ param: { id }, json: { reason } })),
    async onSuccess() {
      await refreshHosted();
      toast(`Suspended ${name}`);
      onClose();
    },
  });
  return (
    <DialogForm
      action="Suspend organization"
      variant="danger"
      change={suspend}
      fields={["reason"]}
      onSubmit={suspend.mutate}
    >
      <p>
        Its members, keys and clients are refused. Executions that are under way end, its container stops, and health
        checks and webhooks pause. Its data and logins are kept.
      </p>
      <TextField
        required
        label="Reason"
        hint="Its members read this, in the dashboard and in errors. Say how to reach you."
        value={reason}
        onValue={setReason}
        error={fieldError(suspend.error, "reason")}
      />
    </DialogForm>
  );
}

export function ResumeForm({ organization: { id, name }, onClose }: FormProps): ReactNode {
  const resume = useMutation({
    mutationFn: () => unwrap(hostedApi.resume.$post({ param: { id } })),
    async onSuccess() {
      await refreshHosted();
      toast(`Lifted the suspension of ${name}`);
      onClose();
    },
  });
  return (
    <DialogForm action="Lift suspension" change={resume} onSubmit={resume.mutate}>
      <p>Its members, keys and clients work again as they are. Health checks and waiting webhook deliveries go on.</p>
    </DialogForm>
  );
}
