import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Dialog, DialogActions, DialogClose } from "./dialog.tsx";
import { FormError } from "./form.tsx";

type Props = {
  open: boolean;
  onClose(): void;
  title: string;
  /** The button's label, which names the act. */
  action: string;
  /** The other button's label, where "Cancel" would be taken for the act. */
  dismissal?: string;
  /** For an act that destroys nothing. */
  variant?: "primary";
  onConfirm(): Promise<void>;
  children: ReactNode;
};

/** Asks before an act that cannot be undone, and stays open with the reason if it fails. */
export function ConfirmDialog({
  open,
  onClose,
  title,
  action,
  dismissal,
  variant,
  onConfirm,
  children,
}: Props): ReactNode {
  const confirm = useMutation({ mutationFn: onConfirm, onSuccess: onClose });
  function close(): void {
    confirm.reset();
    onClose();
  }
  return (
    <Dialog open={open} onClose={close} title={title} description={children}>
      <FormError error={confirm.error} />
      <DialogActions>
        <DialogClose>{dismissal}</DialogClose>
        <Button variant={variant ?? "danger"} pending={confirm.isPending} onClick={() => confirm.mutate()}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
