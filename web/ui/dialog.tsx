import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "../lib/cx.ts";
import { Button, iconButtonClass } from "./button.tsx";

type Props = {
  open: boolean;
  onClose(): void;
  title: string;
  description?: ReactNode;
  /** `extra` has room for two columns. */
  wide?: boolean | "extra";
  children: ReactNode;
};

export function Backdrop(): ReactNode {
  return (
    <BaseDialog.Backdrop className="fixed inset-0 bg-scrim motion-safe:duration-150 data-ending-style:opacity-0 data-starting-style:opacity-0 motion-safe:transition-opacity" />
  );
}

/** Its children exist only while it is open. A click outside leaves it open, so a stray one loses no form or key. */
export function Dialog({ open, onClose, title, description, wide, children }: Props): ReactNode {
  return (
    <BaseDialog.Root open={open} onOpenChange={(next) => next || onClose()} disablePointerDismissal>
      <BaseDialog.Portal>
        <Backdrop />
        <BaseDialog.Viewport
          className={cx(
            "fixed inset-0 flex items-start justify-center overflow-y-auto p-3",
            wide ? "sm:py-[6vh]" : "sm:pt-[12vh]",
          )}
        >
          <BaseDialog.Popup
            className={cx(
              "floating relative flex w-full flex-col gap-4 rounded-xl p-5",
              wide === "extra" ? "max-w-5xl" : wide ? "max-w-2xl" : "max-w-lg",
            )}
          >
            <div className="pr-8">
              <BaseDialog.Title className="font-semibold text-base tracking-tight">{title}</BaseDialog.Title>
              {description && (
                <BaseDialog.Description className="mt-1 text-muted">{description}</BaseDialog.Description>
              )}
            </div>
            {children}
            <BaseDialog.Close aria-label="Close" className={`${iconButtonClass} absolute top-3 right-3`}>
              <X />
            </BaseDialog.Close>
          </BaseDialog.Popup>
        </BaseDialog.Viewport>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="-mx-5 mt-1 -mb-5 flex flex-wrap justify-end gap-2 rounded-b-xl border-t bg-sunken px-5 py-3">
      {children}
    </div>
  );
}

export function DialogClose({ children = "Cancel" }: { children?: ReactNode }): ReactNode {
  return <BaseDialog.Close render={<Button />}>{children}</BaseDialog.Close>;
}
