import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { DialogActions, DialogClose } from "./dialog.tsx";
import { Form, FormError } from "./form.tsx";

type Props = {
  /** The button's label, which names the act. */
  action: string;
  variant?: "primary" | "danger";
  /** The mutation that `onSubmit` starts. */
  change: { reset(): void; isPending: boolean; error: Error | null };
  onSubmit(): void;
  /** The fields that show their own errors. */
  fields?: string[];
  disabled?: boolean;
  children: ReactNode;
};

/** A dialog's fields, its error and its buttons. */
export function DialogForm({
  action,
  variant = "primary",
  change,
  onSubmit,
  fields,
  disabled,
  children,
}: Props): ReactNode {
  return (
    <Form onSubmit={onSubmit} change={change}>
      {children}
      <FormError error={change.error} fields={fields} />
      <DialogActions>
        <DialogClose />
        <Button type="submit" variant={variant} disabled={disabled} pending={change.isPending}>
          {action}
        </Button>
      </DialogActions>
    </Form>
  );
}
