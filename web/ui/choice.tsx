import type { ComponentProps, ReactNode } from "react";

export function ChoiceGroup({
  label,
  error,
  children,
}: {
  label: string;
  error?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="divide-y overflow-hidden rounded-md border border-line-strong bg-raised">{children}</div>
      {error && (
        <p role="alert" className="mt-1.5 text-bad text-xs">
          {error}
        </p>
      )}
    </fieldset>
  );
}

type Props = ComponentProps<"input"> & { type: "radio" | "checkbox"; label: string; description: string };

/** A radio button or checkbox that explains itself. */
export function Choice({ label, description, ...rest }: Props): ReactNode {
  return (
    <label className="flex cursor-pointer gap-2.5 px-3 py-2.5 hover:bg-hover/50 has-disabled:cursor-default has-disabled:bg-sunken">
      <input {...rest} className="mt-0.75 size-3.5 shrink-0 accent-primary" />
      <span className="min-w-0">
        <span className="block font-medium">{label}</span>
        <span className="block text-muted text-xs/4.5">{description}</span>
      </span>
    </label>
  );
}
