import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Form, FormError } from "../../ui/form.tsx";

type Props = {
  /** The button's label, which names the act. */
  action: string;
  variant?: "primary" | "danger";
  change: { mutate(): void; reset(): void; isPending: boolean; error: Error | null };
  /** The fields that show their own errors. */
  fields?: string[];
  children: ReactNode;
};

export function DialogForm({ action, variant = "primary", change, fields, children }: Props): ReactNode {
  return (
    <Form onSubmit={() => change.mutate()} onChange={() => change.error && change.reset()}>
      {children}
      <FormError error={change.error} fields={fields} />
      <DialogActions>
        <DialogClose />
        <Button type="submit" variant={variant} pending={change.isPending}>
          {action}
        </Button>
      </DialogActions>
    </Form>
  );
}
