import { useBlocker } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions, DialogClose } from "../ui/dialog.tsx";

/** While it is shown, leaving the editor asks first. Its own dialogs and tabs do not count as leaving. */
export function LeaveGuard(): ReactNode {
  const { status, proceed, reset } = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname || "new" in current.search,
    withResolver: true,
  });
  return (
    <Dialog
      open={status === "blocked"}
      onClose={() => reset?.()}
      title="Leave without saving?"
      description="Your changes to the workflow will be lost."
    >
      <DialogActions>
        <DialogClose>Keep editing</DialogClose>
        <Button variant="danger" onClick={proceed}>
          Leave
        </Button>
      </DialogActions>
    </Dialog>
  );
}
