import type { UseMutationResult, UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { hasCode } from "../../api/errors.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";

/** Takes the focus, since the control that led here is gone. */
export function StepHeading({ children }: { children: ReactNode }): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <h3 ref={heading} tabIndex={-1} className="font-semibold text-md outline-none">
      {children}
    </h3>
  );
}

export function Skips({ skips }: { skips: { name: string; message: string }[] }): ReactNode {
  if (skips.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">Skipped</h3>
      <ul aria-label="Skipped" className="panel divide-y">
        {[...Map.groupBy(skips, ({ message }) => message)].map(([message, alike]) => (
          <li key={message} className="px-3 py-2">
            <p className="font-mono text-xs/5">{alike.map(({ name }) => name).join(", ")}</p>
            <p className="text-muted">{message}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}

type Props = { change: Pick<UseMutationResult, "error" | "reset">; preview: UseQueryResult };

/** Why a change was refused, and a new preview where the old one no longer holds. */
export function Refusal({ change: { error, reset }, preview }: Props): ReactNode {
  if (error === null) return null;
  const again = hasCode(error, "preview_outdated") && (
    <Button pending={preview.isFetching} onClick={() => preview.refetch().then(reset)}>
      Preview again
    </Button>
  );
  return (
    <Notice tone="bad" action={again}>
      {error.message}
    </Notice>
  );
}
