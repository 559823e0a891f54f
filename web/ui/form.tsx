import type { ComponentProps, ReactNode } from "react";
import { fieldError } from "../api/errors.ts";
import { cx } from "../lib/cx.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

type Props = Omit<ComponentProps<"form">, "onSubmit" | "onChange"> & {
  onSubmit(): void;
  /** The mutation that `onSubmit` starts. An edit clears its error, which was about what was sent. */
  change?: { error: Error | null; reset(): void };
};

export function Form({ onSubmit, change, className, ...rest }: Props): ReactNode {
  return (
    <form
      {...rest}
      className={cx("flex flex-col gap-4", className)}
      onChange={() => change?.error && change.reset()}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}

/** Shows an error unless it names one of `fields`, which show their own. */
export function FormError({ error, fields = [] }: { error: Error | null; fields?: string[] }): ReactNode {
  if (!error || fields.some((field) => fieldError(error, field))) return null;
  return <Notice tone="bad">{error.message}</Notice>;
}

export function SaveButton({ edited, pending }: { edited: boolean; pending: boolean }): ReactNode {
  return (
    <Button
      type="submit"
      variant={edited ? "primary" : "secondary"}
      className="self-start"
      disabled={!edited}
      pending={pending}
    >
      Save
    </Button>
  );
}
