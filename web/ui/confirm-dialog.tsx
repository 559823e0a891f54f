import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Dialog, DialogActions, DialogClose } from "./dialog.tsx";
import { Facts } from "./facts.tsx";
import { FormError } from "./form.tsx";
import { Notice } from "./notice.tsx";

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
  /** `Fact`s of the record: its owner, and what depends on it. They are mounted only while the dialog is open. */
  facts?: ReactNode;
  /** Why the act is not possible yet, and what makes it so. With it, the act is not offered. */
  obstacle?: ReactNode;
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
  facts,
  obstacle,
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
      {facts && <Facts>{facts}</Facts>}
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
      <FormError error={confirm.error} />
      <DialogActions>
        <DialogClose>{dismissal}</DialogClose>
        {!obstacle && (
          <Button variant={variant ?? "danger"} pending={confirm.isPending} onClick={() => confirm.mutate()}>
            {action}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
