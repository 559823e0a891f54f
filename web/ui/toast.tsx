import { Toast } from "@base-ui/react/toast";
import { CircleCheck, CircleExclamationPoint, X } from "lucide-react";
import type { ReactNode } from "react";
import { iconButtonClass } from "./button.tsx";

const manager = Toast.createToastManager();

export function toast(title: string): void {
  manager.add({ title, type: "good" });
}

export function toastError(error: Error): void {
  manager.add({ title: error.message, type: "bad", timeout: 10_000 });
}

export function toastWarning(title: string): void {
  manager.add({ title, type: "warn", timeout: 10_000 });
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      className="floating flex items-center gap-2.5 rounded-lg py-1.5 pr-1.5 pl-3 data-limited:hidden"
    >
      {item.type === "good" ? (
        <CircleCheck className="text-good" />
      ) : (
        <CircleExclamationPoint className={item.type === "bad" ? "text-bad" : "text-warn"} />
      )}
      <Toast.Title render={<p />} className="flex-1 py-1.5" />
      <Toast.Close aria-label="Dismiss" aria-hidden={false} className={iconButtonClass}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="fixed right-4 bottom-4 z-10 flex w-88 max-w-[calc(100vw-2rem)] flex-col-reverse gap-2 [body:has([data-bottom-bar])_&]:bottom-36">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
