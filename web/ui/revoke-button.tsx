import { type ReactNode, useState } from "react";
import { Button } from "./button.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { toast } from "./toast.tsx";

type Props = { name: string; action: string; facts: ReactNode; onRevoke(): Promise<unknown>; children: ReactNode };

/** The last cell of a row that stands for some access. Its children say what is lost. */
export function RevokeButton({ name, action, facts, onRevoke, children }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-label={`Revoke ${name}`} className="top-3 right-4 max-lg:absolute" onClick={() => setOpen(true)}>
        Revoke
      </Button>
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title={`Revoke ${name}?`}
        action={action}
        facts={facts}
        onConfirm={() => onRevoke().then(() => toast(`Revoked ${name}`))}
      >
        {children}
      </ConfirmDialog>
    </>
  );
}
