import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId } from "react";
import { cx } from "../lib/cx.ts";

type Labelling = {
  label: ReactNode;
  /** Shown opposite the label, such as "Optional". */
  note?: ReactNode;
  hint?: ReactNode;
  error?: string;
};
type Wiring = { id: string; "aria-invalid": boolean; "aria-describedby": string | undefined };
type Props<Tag extends "input" | "textarea" | "select"> = Labelling &
  ComponentProps<Tag> & { value: string; onValue?: (value: string) => void };

function Field({ label, note, hint, error, children }: Labelling & { children(wiring: Wiring): ReactNode }): ReactNode {
  const id = useId();
  useEffect(() => {
    if (error) document.getElementById(id)?.focus();
  }, [error, id]);

  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <div className="flex items-baseline justify-between gap-3">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {note && <span className="max-w-1/2 shrink-0 text-muted text-xs">{note}</span>}
      </div>
      {children({ id, "aria-invalid": Boolean(error), "aria-describedby": error || hint ? `${id}-help` : undefined })}
      {(error || hint) && (
        <div id={`${id}-help`} className="flex flex-col gap-1 text-xs/4.5">
          {error && (
            <p role="alert" className="text-bad">
              {error}
            </p>
          )}
          {hint && <p className="text-muted">{hint}</p>}
        </div>
      )}
    </div>
  );
}

export function TextField({ label, note, hint, error, onValue, className, ...rest }: Props<"input">): ReactNode {
  return (
    <Field label={label} note={note} hint={hint} error={error}>
      {(wiring) => (
        <input
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          {...wiring}
          {...rest}
          onChange={(event) => onValue?.(event.target.value)}
          className={cx("control", className)}
        />
      )}
    </Field>
  );
}

/** Grows with its text. */
export function TextAreaField({ label, note, hint, error, onValue, className, ...rest }: Props<"textarea">): ReactNode {
  return (
    <Field label={label} note={note} hint={hint} error={error}>
      {(wiring) => (
        <textarea
          autoCapitalize="off"
          spellCheck={false}
          {...wiring}
          {...rest}
          onChange={(event) => onValue?.(event.target.value)}
          className={cx("control field-sizing-content max-h-96 resize-none", className)}
        />
      )}
    </Field>
  );
}

/** For a row of controls, where an `aria-label` names it. */
export function Select({ onValue, ...rest }: Omit<Props<"select">, keyof Labelling>): ReactNode {
  return (
    <div className="relative">
      <select
        {...rest}
        onChange={(event) => onValue?.(event.target.value)}
        className="control appearance-none truncate pr-8"
      />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-muted" />
    </div>
  );
}

export function SelectField({ label, note, hint, error, ...rest }: Props<"select">): ReactNode {
  return (
    <Field label={label} note={note} hint={hint} error={error}>
      {(wiring) => <Select {...wiring} {...rest} />}
    </Field>
  );
}
