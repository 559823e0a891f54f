import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** `open` opens it from outside, such as for an error inside. */
export function Disclosure({
  title,
  open,
  children,
}: {
  title: ReactNode;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details
      open={open}
      // A browser cannot point at an invalid field that is folded away, and the form would seem to do nothing.
      onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}
      className="group/disclosure"
    >
      <summary className="flex w-fit list-none items-center gap-1 rounded-xs font-medium text-muted hover:text-ink max-sm:min-h-11">
        <ChevronRight className="size-3.5 group-open/disclosure:rotate-90" />
        {title}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
