import type { ComponentProps, ReactNode } from "react";

type Props = Omit<ComponentProps<"input">, "onChange"> & { onChecked(checked: boolean): void };

/** A bare checkbox, for inside a label. */
export function Checkbox({ onChecked, ...rest }: Props): ReactNode {
  return (
    <input
      type="checkbox"
      {...rest}
      onChange={({ target }) => onChecked(target.checked)}
      className="size-3.5 shrink-0 accent-primary"
    />
  );
}
